package dev.steward.restore;

import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.steward.archive.Backup;
import dev.steward.backup.BackupItem;
import dev.steward.clickhouse.Session;
import dev.steward.job.Job;
import dev.steward.schema.Definition;
import dev.steward.schema.LiveSchema;
import dev.steward.schema.ObjectId;
import dev.steward.schema.ObjectKind;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** How an object in a backup stands to the server. */
public enum Presence {
    MISSING,
    DIFFERENT,
    /** The same definition. */
    OTHER_ROWS,
    IDENTICAL;

    public static final Comparator<Presence> BY_URGENCY = Comparator.naturalOrder();

    /** For every object in the backup. Rows are compared at a glance, by their number; a plan looks closer. */
    public static Map<ObjectId, Presence> of(Backup backup, Session session, Job job) {
        job.begin("Comparing " + backup.name() + " with the server");
        var schema = new LiveSchema(session);
        Map<ObjectId, Definition> live = schema.definitions(backup.objects());
        backup.fetch(live.keySet(), job);
        Set<ObjectId> recounted = backup.summary().traits().schemaOnly() ? Set.of() : withOtherCounts(backup, session);
        return backup.objects().stream().collect(toMap(id -> id, id -> {
            Presence defined = of(live.get(id), () -> backup.definitionOf(id), schema);
            return defined == IDENTICAL && recounted.contains(id) ? OTHER_ROWS : defined;
        }));
    }

    private static Set<ObjectId> withOtherCounts(Backup backup, Session session) {
        Map<ObjectId, BackupItem> saved = BackupItem.allIn(backup).stream()
                .filter(BackupItem::hasRows)
                .collect(toMap(BackupItem::id, item -> item));
        return BackupItem.allOn(session).stream()
                .filter(live -> live.rows() >= 0
                        && Optional.ofNullable(saved.get(live.id()))
                                .filter(item -> differ(item, live))
                                .isPresent())
                .map(BackupItem::id)
                .collect(toSet());
    }

    /** A database that exists is never replaced, so it counts as the same whatever its engine. */
    static Presence of(@Nullable Definition live, Supplier<Definition> wanted, LiveSchema schema) {
        return live == null
                ? MISSING
                : live.kind() == ObjectKind.DATABASE
                                || schema.matches(Replication.comparable(live), Replication.comparable(wanted.get()))
                        ? IDENTICAL
                        : DIFFERENT;
    }

    /** Merges change the number of some tables' rows, and ch-backup does not record it. */
    private static boolean differ(BackupItem saved, BackupItem live) {
        boolean comparable = saved.rows() >= 0 && !live.engine().matches(".*(ing|Graphite)MergeTree|MaterializedView");
        return comparable ? saved.rows() != live.rows() : (saved.rows() == 0) != (live.rows() == 0);
    }
}
