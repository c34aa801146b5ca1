package dev.steward.archive.files;

import java.io.IOException;

/** A file of a backup does not have the form that it must have. The message continues a sentence that begins with the file's name. */
public final class MalformedFile extends IOException {
    public MalformedFile(String fault) {
        super(fault);
    }
}
