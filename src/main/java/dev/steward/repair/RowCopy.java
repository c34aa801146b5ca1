package dev.steward.repair;

import dev.steward.clickhouse.ServerFailure;
import dev.steward.clickhouse.Session;
import dev.steward.restore.step.WorkTables;
import dev.steward.rows.LosslessSettings;
import dev.steward.rows.RowCheck;
import dev.steward.schema.Definition;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;

/** Streams rows between a server and the scratch engine. */
public final class RowCopy {
    private RowCopy() {}

    /** Keeps their order. Returns how many there were. */
    static long between(Session source, Sql from, List<String> columns, Session target, TableName into) {
        return unordered(LosslessSettings.readingInOrder(source), from, columns, target, into);
    }

    /** The source may read with several threads. */
    static long unordered(Session source, Sql from, List<String> columns, Session target, TableName into) {
        var sent = new AtomicLong();
        long written = LosslessSettings.writing(target)
                .copyIn(
                        into,
                        columns,
                        "steward-repair-" + UUID.randomUUID(),
                        out -> sent.set(LosslessSettings.reading(source)
                                .copyOut(
                                        columns, from, out, rows -> source.job().advance(0))));
        RowCheck.requireWritten(into, sent.get(), written);
        return written;
    }

    /** Its parts stay as they are inserted, so that no row is merged away before it has been seen. */
    static void createScratch(TableName name, Definition shape, Session local) {
        WorkTables.create(name, null, shape, local);
        local.execute(Sql.of("SYSTEM STOP MERGES ?", name));
    }

    /** A DEFAULT that needs a dictionary of the server cannot be created here. The table then has none. */
    public static void createScratch(TableName name, Definition withDefaults, Definition without, Session local) {
        try {
            createScratch(name, withDefaults, local);
        } catch (ServerFailure needsMore) {
            createScratch(name, without, local);
        }
    }

    static Sql outside(Set<String> partitions) {
        return partitions.isEmpty() ? Sql.of("1") : Sql.of("_partition_id NOT IN ?", List.copyOf(partitions));
    }
}
