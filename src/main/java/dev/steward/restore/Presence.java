package dev.steward.restore;

import dev.steward.archive.Backup;
import dev.steward.archive.DatabaseEntry;
import dev.steward.clickhouse.Session;
import dev.steward.job.Job;
import dev.steward.job.Progress;
import dev.steward.schema.LiveObject;
import dev.steward.schema.LiveSchema;
import dev.steward.sql.TableName;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** How an object in a backup stands to the server. */
public enum Presence {
    MISSING,
    IDENTICAL,
    DIFFERENT;

    /** For every object in the backup. */
    public static Map<TableName, Presence> of(Backup backup, Session session, Job job) {
        var schema = new LiveSchema(session);
        var presence = new HashMap<TableName, Presence>();
        job.begin(
                "Comparing " + backup.name() + " with the server",
                backup.databases().size(),
                Progress.Unit.ITEMS);
        for (DatabaseEntry database : backup.databases()) {
            database.objects().forEach(object -> presence.put(object.name(), MISSING));
            for (LiveObject live : schema.objects(
                    database.name(), List.copyOf(database.tables().keySet()))) {
                presence.computeIfPresent(live.name(), (name, missing) -> of(live, backup, schema));
            }
            job.advance(1);
        }
        return presence;
    }

    static Presence of(LiveObject live, Backup backup, LiveSchema schema) {
        return schema.matches(live, backup.definitionOf(live.name())) ? IDENTICAL : DIFFERENT;
    }
}
