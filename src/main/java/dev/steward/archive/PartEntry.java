package dev.steward.archive;

import java.util.List;

/**
 * A data part in ch-backup's catalogue.
 *
 * @param checksum the MD5 of its {@code checksums.txt}
 * @param bytes of its files, each rounded up to a tar block
 * @param holder the backup in which it is stored; empty for this one
 * @param storedName differs from its name where a mutation renamed it unchanged
 * @param tarball false for very old parts, whose files are objects of their own
 */
public record PartEntry(
        String name,
        String checksum,
        long bytes,
        List<String> files,
        String holder,
        String storedName,
        boolean tarball,
        String disk,
        boolean encrypted) {}
