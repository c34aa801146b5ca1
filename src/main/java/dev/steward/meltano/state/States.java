package dev.steward.meltano.state;

import dev.steward.clickhouse.Row;
import dev.steward.clickhouse.Session;
import dev.steward.failure.Failure;
import dev.steward.failure.Refusal;
import dev.steward.meltano.MissingTables;
import dev.steward.meltano.StateTables;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.text.Amounts;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Predicate;

/** Reads Meltano's state table. */
public final class States {
    private static final Sql BYTES =
            Sql.of("toInt64(length(ifNull(completed_state, '')) + length(ifNull(partial_state, '')))");

    /** With more IDs than this, reading every state is quicker than listing the IDs in the query. */
    private static final int MOST_NAMED = 5000;

    private final Session session;
    private final TableName table;

    /**
     * States with their contents.
     *
     * @param found by ID
     * @param tooLarge the IDs of the states that were too large to read
     */
    public record Batch(SortedMap<String, StoredState> found, List<String> tooLarge) {
        public SortedMap<String, StoredState> requireAll() {
            if (!tooLarge.isEmpty()) {
                throw new Refusal(
                        "These states are over the limit of " + Amounts.bytes(State.LARGEST) + ": "
                                + Amounts.some(tooLarge) + ".",
                        "Steward cannot open such a state or keep it for undo. Use Meltano's own meltano state command for it.");
            }
            return found;
        }
    }

    public States(Session session, StateTables tables) {
        this.session = session;
        this.table = tables.states();
    }

    /** Lists the states in the order of their IDs. No contents are parsed, so a broken row does not hide the others. */
    public List<StateSummary> list() {
        return summaries(Sql.of(""));
    }

    public List<StateSummary> listFirst(int count) {
        return summaries(Sql.of("LIMIT ?", count));
    }

    /** False if the table does not exist, or if the user has no grant on it. */
    public boolean isTableVisible() {
        return session.exists(Sql.of(
                "SELECT name FROM system.tables WHERE database = ? AND name = ?", table.database(), table.table()));
    }

    public void checkReadable() {
        query(Sql.of("SELECT state_id, partial_state, completed_state, updated_at FROM ? LIMIT 0", table), row -> true);
    }

    public StoredState get(String stateId) {
        return find(stateId)
                .orElseThrow(() -> new Failure(
                        "There is no state " + stateId + " in " + table + ".",
                        "IDs are case-sensitive. Check the ID in the list of states."));
    }

    public Optional<StoredState> find(String stateId) {
        return Optional.ofNullable(read(Set.of(stateId)).requireAll().get(stateId));
    }

    public Batch read(Set<String> ids) {
        return ids.isEmpty() || ids.size() > MOST_NAMED
                ? read(Sql.of(ids.isEmpty() ? "0" : "1"), ids::contains)
                : read(Sql.of("state_id IN ?", List.copyOf(ids)), id -> true);
    }

    public Batch readMatching(Predicate<String> wanted) {
        return read(Sql.of("1"), wanted);
    }

    /**
     * Returns the {@link State#fault} of each state that has one. The server filters out the states that are clearly
     * valid. Steward checks the rest, because the server's JSON functions reject NaN and long integers.
     */
    public Map<String, StateFlag> faults() {
        Sql doubtful = Sql.of("""
                NOT (empty(ifNull(partial_state, '')) AND isValidJSON(ifNull(completed_state, ''))
                     AND JSONLength(ifNull(completed_state, ''), ?, 'bookmarks') > 0
                     AND countSubstrings(ifNull(completed_state, ''), '{') + countSubstrings(ifNull(completed_state, ''), '[') <= ?)""", State.WRAPPER, State.DEEPEST);
        var faults = new ConcurrentHashMap<String, StateFlag>();
        query(contents(doubtful), row -> {
            if (row.number("bytes") <= State.LARGEST) {
                State state = stateIn(row);
                state.fault().ifPresent(fault -> faults.put(state.stateId(), fault));
            }
            return true;
        });
        return faults;
    }

    private Batch read(Sql condition, Predicate<String> wanted) {
        var batch = new Batch(new TreeMap<>(), new ArrayList<>());
        query(contents(condition), row -> {
            String id = row.string("state_id");
            if (wanted.test(id) && row.number("bytes") > State.LARGEST) {
                batch.tooLarge().add(id);
            } else if (wanted.test(id)) {
                batch.found().put(id, new StoredState(stateIn(row), row.instant("updated_at")));
            }
            return true;
        });
        return batch;
    }

    private Sql contents(Sql condition) {
        return Sql.of("""
                SELECT state_id, updated_at, ? AS bytes,
                       if(bytes > ?, NULL, completed_state) AS completed, if(bytes > ?, NULL, partial_state) AS partial
                FROM ? FINAL WHERE ?""", BYTES, State.LARGEST, State.LARGEST, table, condition);
    }

    private static State stateIn(Row row) {
        return new State(row.string("state_id"), row.stringOrNull("completed"), row.stringOrNull("partial"));
    }

    private List<StateSummary> summaries(Sql limit) {
        // The driver takes longer to decode a time than the rest of the row.
        Sql columns =
                Sql.of("state_id, toUnixTimestamp64Micro(toDateTime64(updated_at, 6)) AS micros, ? AS bytes", BYTES);
        return query(Sql.of("SELECT ? FROM ? FINAL ORDER BY state_id ?", columns, table, limit), row -> {
            long micros = row.number("micros");
            Instant written = Instant.ofEpochSecond(micros / 1_000_000, micros % 1_000_000 * 1000);
            return new StateSummary(row.string("state_id"), written, row.number("bytes"));
        });
    }

    private <T> List<T> query(Sql query, Function<Row, T> mapper) {
        return MissingTables.guard(session, table, () -> session.list(query, mapper));
    }
}
