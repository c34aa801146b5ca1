package dev.steward.archive;

import dev.steward.failure.Failure;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** A backup does not hold what it lists. */
public final class DamagedBackup extends Failure {
    private final String fault;

    /** The fault is a clause that names the file or the object. */
    public DamagedBackup(String backup, String fault) {
        super("Backup " + backup + " is damaged: " + fault + ".", "Use another backup, or another copy of this one.");
        this.fault = fault;
    }

    String fault() {
        return fault;
    }

    /** Empty if the reading finds damage. */
    public static <T> Optional<T> unlessDamaged(Supplier<T> reading) {
        return unlessDamaged(reading, damage -> {});
    }

    /** Empty if the reading finds damage, which is then reported. */
    public static <T> Optional<T> unlessDamaged(Supplier<T> reading, Consumer<DamagedBackup> report) {
        try {
            return Optional.of(reading.get());
        } catch (DamagedBackup damage) {
            report.accept(damage);
            return Optional.empty();
        }
    }

    /** Reports damage, and does not throw it. */
    public static void reportDamage(Runnable check, Consumer<DamagedBackup> report) {
        try {
            check.run();
        } catch (DamagedBackup damage) {
            report.accept(damage);
        }
    }
}
