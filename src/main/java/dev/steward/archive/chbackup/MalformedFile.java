package dev.steward.archive.chbackup;

import java.io.IOException;

/** A file of a backup does not have the form that it must have. The message continues a sentence that begins with the file's name. */
final class MalformedFile extends IOException {
    MalformedFile(String fault) {
        super(fault);
    }
}
