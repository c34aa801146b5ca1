package dev.steward.restore.plan;

import dev.steward.clickhouse.ServerFailure;
import dev.steward.clickhouse.Session;
import dev.steward.failure.Action;
import dev.steward.failure.Refusal;
import dev.steward.failure.Remedy;
import dev.steward.restore.undrop.DroppedTable;
import dev.steward.schema.AsideNames;
import dev.steward.schema.Definition;
import dev.steward.sql.Quote;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.table.FoundTable;
import dev.steward.table.KeeperEntry;
import dev.steward.text.Times;
import java.util.List;
import java.util.Optional;

/** The server creates no replica whose name Keeper still has. What to do about that depends on which table has left the name there. */
final class RegisteredReplica {
    private RegisteredReplica() {}

    /** Refuses if the table cannot be created under its Keeper path. */
    static void requireNone(TableName name, Definition table, Session session) {
        KeeperEntry entry = KeeperEntry.of(table, session)
                .filter(KeeperEntry::hasThisReplica)
                .orElse(null);
        if (entry == null) {
            return;
        }
        String problem = name + " cannot be created, because its replica " + entry.replica()
                + " is still registered at " + entry.path() + ". ";
        Optional<TableName> holder = holderOf(entry, session);
        if (holder.isPresent()) {
            TableName other = holder.orElseThrow();
            if (!other.database().equals(AsideNames.DATABASE)) {
                throw new Refusal(
                        problem + "The table " + other + " has that path.",
                        Remedy.of("Rename that table back, or restore under another name.", Action.OTHER_NAME));
            }
            if (FoundTable.at(other, session).filter(FoundTable::attached).isPresent()) {
                // An earlier attempt has staged it, and the plan drops it first.
                return;
            }
            throw new Refusal(
                    problem + "The set-aside table " + other + " has that path.",
                    Remedy.of(
                            "Purge that table on every replica, or undo the entry that has set it aside. Or restore under another name.",
                            Action.SHOW_ASIDE,
                            Action.OTHER_NAME));
        }
        for (DroppedTable dropped : DroppedTable.all(session)) {
            if (dropped.name().equals(name)) {
                String kept = "The server keeps the dropped table, with all its rows, for another "
                        + Times.span(dropped.timeLeft()) + ".";
                String advice = "Undrop it on each replica, or wait until it is gone. Or restore under another name.";
                throw new Refusal(problem + kept, Remedy.of(advice, Action.UNDROP, Action.OTHER_NAME));
            }
        }
        String removing =
                "SYSTEM DROP REPLICA " + Quote.string(entry.replica()) + " FROM ZKPATH " + Quote.string(entry.path());
        String advice = "If that replica's data is lost, remove it with " + removing
                + ", and restore again. Or restore under another name.";
        throw new Refusal(problem.strip(), Remedy.of(advice, Action.OTHER_NAME));
    }

    private static Optional<TableName> holderOf(KeeperEntry entry, Session session) {
        String query = "SELECT database, table FROM system.replicas WHERE zookeeper_path = ? AND replica_name = ?";
        Sql own = Sql.of(query, entry.path(), entry.replica());
        return ServerFailure.unlessDenied(() -> session.first(own, row -> row.table("table")))
                .flatMap(attached -> attached)
                .or(() -> detachedAside(session).stream()
                        .filter(aside -> FoundTable.at(aside, session)
                                .flatMap(found -> KeeperEntry.of(found.definition(), session))
                                .filter(other -> other.path().equals(entry.path()))
                                .isPresent())
                        .findFirst());
    }

    private static List<TableName> detachedAside(Session session) {
        Sql query =
                Sql.of("SELECT database, table FROM system.detached_tables WHERE database = ?", AsideNames.DATABASE);
        return !session.server().info().isAtLeast(24, 8)
                ? List.of()
                : ServerFailure.unlessDenied(() -> session.list(query, row -> row.table("table")))
                        .orElse(List.of());
    }
}
