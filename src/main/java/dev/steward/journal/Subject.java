package dev.steward.journal;

import java.util.Set;

/**
 * The object that some steps of a plan are about. A failure stops only its steps, and those of the subjects that need it.
 *
 * @param needs the names of other subjects
 */
public record Subject(String name, Set<String> needs) {

    /** A table or another object that needs no other. */
    public static Subject of(Object object) {
        return new Subject(object.toString(), Set.of());
    }
}
