package dev.steward.sandbox;

import dev.steward.failure.Failure;
import dev.steward.job.Job;
import dev.steward.profile.ConnectionSettings;
import dev.steward.profile.ConnectionUri;
import dev.steward.storage.Content;
import dev.steward.storage.LocalFiles;
import dev.steward.storage.LockFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** The sandbox's files, and the locks by which processes share it. */
record SandboxFolder(Path root) {
    Path engine() {
        return root.resolve("engine");
    }

    Path backups() {
        return root.resolve("backups");
    }

    /** Exists while the sample is being made, so that an interrupted start is not taken for a finished one. */
    Path fillingMark() {
        return root.resolve("filling");
    }

    /** Held while a process joins, starts, stops or resets the sandbox. */
    LockFile startStopLock(Job job) {
        return LockFile.exclusive(root.resolve("door.lock"), job);
    }

    /** Held by the process whose child the engine is. */
    Optional<LockFile> tryHostLock() {
        return LockFile.tryExclusive(root.resolve("host.lock"));
    }

    LockFile guestLock(Job job) {
        return LockFile.shared(root.resolve("guests.lock"), job);
    }

    boolean hasGuests() {
        return LockFile.tryExclusive(root.resolve("guests.lock"))
                .map(lock -> lock.during(() -> false))
                .orElse(true);
    }

    /** Tells guests how to connect. Only this user can read it, and its password dies with the engine. */
    void publish(ConnectionSettings settings) {
        String login = settings.user() + ":" + settings.password().reveal();
        String uri = "clickhouse://" + login + "@" + settings.address() + "/" + settings.database();
        LocalFiles.write(addressFile(), Content.of(uri));
    }

    ConnectionSettings published() {
        return ConnectionUri.parse(LocalFiles.readText(addressFile())
                        .orElseThrow(() -> new Failure(
                                "Another Steward runs the sandbox, but " + addressFile() + " is gone.",
                                "Close that Steward and try again.")))
                .toSettings();
    }

    void withdraw() {
        LocalFiles.deleteTree(addressFile());
    }

    /** Backups that the user made stay. */
    void erase() {
        LocalFiles.write(fillingMark(), Content.of(""));
        LocalFiles.deleteTree(engine());
        LocalFiles.deleteTree(backups().resolve(SampleShop.BACKUP));
        LocalFiles.deleteTree(backups().resolve(SampleShop.NATIVE_BACKUP));
    }

    boolean isFilled() {
        return Files.isDirectory(engine()) && Files.notExists(fillingMark());
    }

    private Path addressFile() {
        return root.resolve("running");
    }
}
