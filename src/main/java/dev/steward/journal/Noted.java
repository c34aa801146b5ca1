package dev.steward.journal;

import java.util.List;

/** What a part of the planning has worked out, and what the user is to be told of it. */
public record Noted<T>(T value, List<Note> notes) {
    public static <T> Noted<T> of(T value, Note... notes) {
        return new Noted<>(value, List.of(notes));
    }

    /** For a caller that gathers the notes of several parts: returns the value, and adds the notes to the caller's own list. */
    public T addingTo(List<Note> gathered) {
        gathered.addAll(notes);
        return value;
    }
}
