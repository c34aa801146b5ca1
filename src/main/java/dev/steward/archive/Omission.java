package dev.steward.archive;

import dev.steward.schema.ObjectId;

/** Something that an earlier backup holds and a later backup could not see or save. It may still exist on the server. */
public record Omission(Kind kind, ObjectId id) {
    public enum Kind {
        OBJECT,
        ALL_ROWS,
        SOME_ROWS
    }

    @Override
    public String toString() {
        return (kind == Kind.OBJECT ? "" : kind == Kind.ALL_ROWS ? "the rows of " : "some rows of ") + id;
    }
}
