package dev.steward.restore.compare;

import dev.steward.archive.Backup;
import dev.steward.clickhouse.Session;
import dev.steward.job.Job;
import dev.steward.schema.CreatableForm;
import dev.steward.schema.Definition;
import dev.steward.schema.LiveSchema;
import dev.steward.schema.ObjectId;
import dev.steward.schema.ObjectKind;
import dev.steward.schema.TableSettings;
import dev.steward.table.Replication;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** How the server's object compares with the one in a backup. */
public enum Presence {
    MISSING,
    DIFFERENT,
    /** The same definition, and different rows. */
    OTHER_ROWS,
    /** The same definition, and rows that a quick look cannot compare. A plan looks closer. */
    ROWS_UNKNOWN,
    IDENTICAL;

    public static final Comparator<Presence> BY_URGENCY = Comparator.naturalOrder();

    /** For every object in the backup. */
    public static Map<ObjectId, Presence> of(Backup backup, Session session, Job job) {
        job.begin("Comparing " + backup.name() + " with the server");
        var schema = new LiveSchema(session);
        Map<ObjectId, Definition> live = schema.definitions(backup.objects());
        backup.fetch(live.keySet(), job);
        var found = new HashMap<ObjectId, Presence>();
        backup.objects().forEach(id -> found.put(id, of(live.get(id), () -> backup.definitionOf(id), schema)));
        live.keySet().removeIf(id -> found.get(id) != IDENTICAL);
        found.putAll(QuickRowComparison.of(OwnShard.in(backup, session), live, session));
        return found;
    }

    /** A database that exists is never replaced, so it counts as the same whatever its engine. */
    public static Presence of(@Nullable Definition live, Supplier<Definition> wanted, LiveSchema schema) {
        if (live == null) {
            return MISSING;
        }
        return live.kind() == ObjectKind.DATABASE || areAlike(live, wanted.get(), schema) ? IDENTICAL : DIFFERENT;
    }

    public static boolean areAlike(Definition live, Definition wanted, LiveSchema schema) {
        return schema.matches(comparable(live), comparable(wanted));
    }

    /** Without what differs between a definition and a faithful restore of it. A view's statement keeps the setting that its CREATE needed. */
    public static Definition comparable(Definition definition) {
        Definition local = CreatableForm.withoutColumnsOfAlias(Replication.comparable(definition));
        return local.body().contains(CreatableForm.ALLOW_DIMENSIONS) && local.isMergeTree()
                ? TableSettings.without(local, CreatableForm.ALLOW_DIMENSIONS)
                : local;
    }
}
