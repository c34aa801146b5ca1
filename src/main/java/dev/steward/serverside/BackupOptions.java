package dev.steward.serverside;

import org.jspecify.annotations.Nullable;

/**
 * How the server is to back up.
 *
 * @param base with one, only what that backup lacks is written
 * @param bandwidth in bytes a second; 0 for no limit
 * @param allowIncomplete whether the backup may lack rows or changes
 * @param applyPatches whether lightweight updates may first be written into the parts
 */
public record BackupOptions(@Nullable Location base, long bandwidth, boolean allowIncomplete, boolean applyPatches) {}
