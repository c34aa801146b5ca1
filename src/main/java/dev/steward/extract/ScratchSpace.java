package dev.steward.extract;

import dev.steward.engine.EngineLibrary;
import dev.steward.failure.FileFailure;
import dev.steward.failure.Refusal;
import dev.steward.job.Processes;
import dev.steward.storage.LocalFiles;
import dev.steward.text.Amounts;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The folder in which throw-away engines keep their data. */
public record ScratchSpace(Path folder, EngineLibrary library) {
    /** What an engine needs for itself, and what is left to the rest of the machine. */
    private static final long RESERVE = 200_000_000;

    /** The engine starts when it is first used. This also removes the folders that a killed Steward has left. */
    public ScratchEngine engine() {
        for (Path left : LocalFiles.list(folder, "")) {
            Matcher name = Pattern.compile("(\\d{1,18})-(\\d{1,18})-.*").matcher(String.valueOf(left.getFileName()));
            if (name.matches()
                    && !Processes.hasLivedSince(
                            Long.parseLong(name.group(1)), Instant.ofEpochMilli(Long.parseLong(name.group(2))))) {
                discard(left);
            }
        }
        return new ScratchEngine(
                this,
                folder.resolve(
                        ProcessHandle.current().pid() + "-" + System.currentTimeMillis() + "-" + UUID.randomUUID()));
    }

    private static void discard(Path left) {
        try {
            LocalFiles.deleteTree(left);
        } catch (FileFailure stillInUse) {
            // Its engine outlives a killed Steward by a moment, and may still be writing. The next run removes the
            // rest.
        }
    }

    /** @param purpose as the subject of a sentence */
    void requireRoom(long bytes, String purpose) {
        Path existing = folder;
        while (Files.notExists(existing)) {
            existing = LocalFiles.parentOf(existing);
        }
        long free = existing.toFile().getUsableSpace();
        if (free - RESERVE < bytes) {
            throw new Refusal(
                    purpose + " needs " + Amounts.bytes(bytes + RESERVE) + " in " + folder + ", where "
                            + Amounts.bytes(free) + " are free.",
                    "Free some space, or point STEWARD_HOME at a larger disk.");
        }
    }
}
