package dev.steward.restore.step;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.steward.clickhouse.Row;
import dev.steward.clickhouse.Session;
import dev.steward.failure.BadInput;
import dev.steward.failure.Refusal;
import dev.steward.job.Processes;
import dev.steward.json.InvalidJson;
import dev.steward.json.JsonReader;
import dev.steward.json.JsonRecords;
import dev.steward.json.JsonWriter;
import dev.steward.schema.AsideNames;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.storage.ThisMachine;
import dev.steward.text.Amounts;
import dev.steward.text.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Keeps two Stewards, on any machines, from changing one live table at once. Each leaves a claim on the server and then looks
 * for others, so at least one of two sees the other. The claim of a process that has died on this machine does not count.
 */
final class TableLock {
    private static final String PREFIX = "_lock_";
    private static final Duration PATIENCE = Duration.ofSeconds(2);

    /** A claim of this process that is not among these could not be removed when its work ended. */
    private static final Set<String> HELD_HERE = ConcurrentHashMap.newKeySet();

    private final TableName own = new TableName(
            AsideNames.DATABASE, PREFIX + UUID.randomUUID().toString().replace("-", ""));

    /** The comment of a lock's table. {@code since} is in milliseconds since the epoch. */
    private record Holder(
            String machine,
            long process,
            long since,
            @JsonSetter(nulls = Nulls.AS_EMPTY) List<String> tables) {}

    private record Claim(TableName lock, Holder holder) {
        static Claim of(Row row) {
            return new Claim(new TableName(AsideNames.DATABASE, row.string("name")), holderIn(row.string("comment")));
        }

        Instant since() {
            return Instant.ofEpochMilli(holder.since);
        }

        boolean isAbandoned() {
            return holder.machine.equals(ThisMachine.name())
                    && (holder.process == ProcessHandle.current().pid()
                            ? !HELD_HERE.contains(lock.table())
                            : !Processes.hasLivedSince(holder.process, since()));
        }
    }

    /** The work database must exist. */
    void acquire(Set<TableName> tables, Session session) {
        List<String> names = tables.stream().map(TableName::toString).sorted().toList();
        ObjectNode comment = JsonRecords.toJson(
                new Holder(ThisMachine.name(), ProcessHandle.current().pid(), System.currentTimeMillis(), names));
        HELD_HERE.add(own.table());
        session.execute(Sql.of("? COMMENT ?", WorkTables.creatingMarker(own), JsonWriter.compact(comment)));
        long end = System.nanoTime() + PATIENCE.toNanos();
        // Of two that see each other, the one with the later name gives way at once, and the other waits for that.
        for (Optional<Claim> rival = rival(names, session); rival.isPresent(); rival = rival(names, session)) {
            Claim claim = rival.orElseThrow();
            if (claim.lock.compareTo(own) < 0 || System.nanoTime() - end > 0) {
                throw new Refusal(
                        "Another restore or undo is changing " + Amounts.some(claim.holder.tables)
                                + ". It was started on " + claim.holder.machine + " at " + Times.exact(claim.since())
                                + ".",
                        "Wait until it has ended. If that Steward is no longer running, run: DROP TABLE " + claim.lock);
            }
            session.job().sleep(Duration.ofMillis(100));
        }
    }

    void release(Session session) {
        if (HELD_HERE.remove(own.table())) {
            session.execute(dropping(own));
        }
    }

    private Optional<Claim> rival(List<String> names, Session session) {
        String query =
                "SELECT name, comment FROM system.tables WHERE database = ? AND startsWith(name, ?) AND name != ? ORDER BY name";
        var rivals = new ArrayList<Claim>();
        for (Claim claim : session.list(Sql.of(query, AsideNames.DATABASE, PREFIX, own.table()), Claim::of)) {
            if (claim.isAbandoned()) {
                session.execute(dropping(claim.lock));
            } else if (!Collections.disjoint(claim.holder.tables, names)) {
                rivals.add(claim);
            }
        }
        return rivals.stream().findFirst();
    }

    private static Sql dropping(TableName lock) {
        return Sql.of("DROP TABLE IF EXISTS ? SYNC", lock);
    }

    private static Holder holderIn(String comment) {
        try {
            return JsonRecords.read(JsonReader.read(comment), Holder.class);
        } catch (InvalidJson | BadInput notAClaim) {
            return new Holder("", 0, 0, List.of());
        }
    }
}
