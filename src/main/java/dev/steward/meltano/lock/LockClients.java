package dev.steward.meltano.lock;

import dev.steward.clickhouse.QueryLog;
import dev.steward.clickhouse.ServerFailure;
import dev.steward.clickhouse.Session;
import dev.steward.meltano.StateTables;
import dev.steward.sql.Quote;
import dev.steward.sql.Sql;
import java.util.List;

/** Finds who probably took a lock. Its row does not say, so the query log is matched by time. */
public record LockClients(Session session, StateTables tables) {

    /** Describes the client, or says why it is not known. */
    public String of(Lock lock) {
        if (lock.lockId().startsWith(WriteLock.PREFIX)) {
            return "Steward, run by "
                    + lock.lockId().substring(WriteLock.PREFIX.length()).replaceFirst(" \\S+$", "");
        }
        try {
            List<Client> clients = insertsAround(lock);
            List<Client> naming = clients.stream().filter(Client::askedForTheId).toList();
            List<String> likely = (naming.isEmpty() ? clients : naming)
                    .stream().map(Client::words).distinct().toList();
            return likely.isEmpty()
                    ? "Not found in the query log. The server writes that log every few seconds."
                    : String.join("\nor ", likely)
                            + (naming.isEmpty() ? "\nThis is a guess: only the time matches." : "");
        } catch (ServerFailure failure) {
            return switch (failure.kind()) {
                case MISSING_GRANT -> "Not known: this user needs SELECT ON system.query_log.";
                case UNKNOWN_TABLE, UNKNOWN_COLUMN -> "Not known: this server keeps no query log.";
                default -> throw failure;
            };
        }
    }

    /**
     * The log has an insert without its values. But Meltano selects the state ID on the same connection just before it
     * inserts.
     */
    private List<Client> insertsAround(Lock lock) {
        long at = lock.lockedAt().getEpochSecond();
        Sql query = Sql.of(
                """
                SELECT user, replaceOne(toString(address), '::ffff:', '') AS host, any(http_user_agent) AS agent,
                       countIf(query_kind = 'Select' AND position(query, 'FINAL') AND position(query, ?)) AS asked
                FROM ?
                WHERE event_date >= toDate(toDateTime(?)) - 1 AND event_time BETWEEN toDateTime(?) AND toDateTime(?)
                  AND type = 'QueryFinish' AND ? AND NOT startsWith(query_id, 'steward-')
                GROUP BY user, address, port
                HAVING countIf(query_kind = 'Insert' AND event_time >= toDateTime(?)) > 0
                ORDER BY user, host LIMIT 20""",
                Quote.string(lock.stateId()),
                session.systemTable("query_log"),
                at,
                at - 2,
                at + 1,
                QueryLog.uses(tables.locks()),
                at);
        return session.list(
                query,
                row -> new Client(
                        row.string("user") + " from " + row.string("host") + ", using " + row.string("agent"),
                        row.number("asked") > 0));
    }

    private record Client(String words, boolean askedForTheId) {}
}
