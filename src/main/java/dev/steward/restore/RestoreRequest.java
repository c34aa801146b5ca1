package dev.steward.restore;

import static java.util.stream.Collectors.toSet;

import dev.steward.archive.Backup;
import dev.steward.failure.Action;
import dev.steward.failure.BadInput;
import dev.steward.failure.Failure;
import dev.steward.failure.Remedy;
import dev.steward.profile.Secret;
import dev.steward.schema.InnerTables;
import dev.steward.schema.ObjectId;
import dev.steward.schema.TableEngine;
import dev.steward.sql.TableName;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What to restore, and how.
 *
 * @param objects by their names in the backup; a database stands for itself alone
 * @param engines null to keep them as they are
 * @param cluster empty for this server only
 * @param secrets for each object, what stands in the place of each [HIDDEN], in order
 * @param partitions of the one table, by ID or value; none for all
 * @param excluded they stay out, even if they are among the objects or are needed
 * @param definer the user for views whose own definer the server lacks; empty for none
 */
public record RestoreRequest(
        Backup backup,
        Set<ObjectId> objects,
        Renaming renaming,
        Set<Consent> consent,
        TableEngine.@Nullable Family engines,
        String cluster,
        Map<ObjectId, List<Secret>> secrets,
        Set<String> partitions,
        Set<ObjectId> excluded,
        String definer) {

    public enum Consent {
        /** Rows in the backup stay there. */
        SCHEMA_ONLY,
        INCOMPLETE_BACKUP,
        /** What the chosen objects need, and the server lacks, comes along. */
        DEPENDENCIES,
        REPLACE,
        KEEP_ROWS,
        EMPTY,
        /** Rows or values may be lost, doubled or exposed, and what reads the table may break. */
        LOSS,
        /** Consumers and refreshes may start. */
        STREAMS,
        /** The backup's rows join those of the live table. */
        APPEND,
        /** Tables that get rows are restored without their TTLs. */
        NO_TTL,
        /** TTLs may remove restored rows and values. */
        DROP_EXPIRED,
        /** Mutations that were pending at the backup are applied to the rows that they had yet to reach. */
        APPLY_PENDING,
        /** The rows come back as they were stored, without those mutations. */
        SKIP_PENDING,
        /** Rows are only counted. */
        NO_FINGERPRINT
    }

    public RestoreRequest {
        objects = objects.stream().filter(id -> !excluded.contains(id)).collect(toSet());
        if (consent.contains(Consent.NO_TTL) && consent.contains(Consent.DROP_EXPIRED)) {
            throw bothWaysWithExpired();
        }
        if (objects.isEmpty()) {
            throw new BadInput("Nothing is chosen.", "Choose at least one object.");
        }
        if (consent.contains(Consent.KEEP_ROWS) && consent.contains(Consent.EMPTY)) {
            throw new BadInput(
                    "The live rows can be kept or left out, not both.",
                    Remedy.of("Choose one of the two.", Action.KEEP_ROWS, Action.EMPTY));
        }
        if (consent.contains(Consent.APPEND) && consent.contains(Consent.REPLACE)) {
            throw new BadInput(
                    "Rows can be appended to a table or replace it, not both.",
                    Remedy.of("Choose one.", Action.APPEND, Action.REPLACE));
        }
        if (consent.contains(Consent.SCHEMA_ONLY) && (consent.contains(Consent.APPEND) || !partitions.isEmpty())) {
            throw new BadInput(
                    "Appending and partitions are about rows, and only definitions are chosen.",
                    "Do not limit the restore to definitions.");
        }
        if (!partitions.isEmpty() && objects.stream().filter(ObjectId::isTable).count() != 1) {
            throw new BadInput("Partitions are chosen for exactly one table.", "Choose one table.");
        }
    }

    /** With all partitions. */
    public RestoreRequest(
            Backup backup,
            Set<ObjectId> objects,
            Renaming renaming,
            Set<Consent> consent,
            TableEngine.@Nullable Family engines,
            String cluster,
            Map<ObjectId, List<Secret>> secrets) {
        this(backup, objects, renaming, consent, engines, cluster, secrets, Set.of(), Set.of(), "");
    }

    public RestoreRequest(Backup backup, Set<ObjectId> objects, Consent... consent) {
        this(backup, objects, Renaming.NONE, Set.of(consent), null, "", Map.of());
    }

    /** With nothing named, all. A name that the backup does not hold is an error. */
    public static Set<ObjectId> select(Backup backup, List<String> databases, List<TableName> tables) {
        List<ObjectId> named = Stream.concat(
                        databases.stream().map(ObjectId::ofDatabase),
                        tables.stream().map(ObjectId::of))
                .toList();
        named.forEach(id -> requireHeld(backup, id));
        return backup.objects().stream()
                .filter(id ->
                        named.isEmpty() || named.contains(id) || (id.isTable() && databases.contains(id.database())))
                .collect(toSet());
    }

    static void requireHeld(Backup backup, ObjectId id) {
        if (id.isTable() && InnerTables.isInner(id.name())) {
            throw new BadInput(
                    id + " is the inner table of a materialized view.", "Restore the view; it brings its table along.");
        }
        if (!backup.holds(id)) {
            throw new Failure(
                    "Backup " + backup.name() + " does not hold " + id + ".",
                    "Check the name, which is case-sensitive, or choose another backup.");
        }
    }

    static BadInput bothWaysWithExpired() {
        return new BadInput(
                "Expired rows can be kept or dropped, not both.",
                Remedy.of("Choose one.", Action.WITHOUT_TTL, Action.DROP_EXPIRED));
    }

    public boolean allows(Consent wanted) {
        return consent.contains(wanted);
    }
}
