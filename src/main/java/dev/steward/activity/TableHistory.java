package dev.steward.activity;

import dev.steward.clickhouse.ServerFailure;
import dev.steward.clickhouse.Session;
import dev.steward.rows.Rows;
import dev.steward.sql.TableName;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A table's backups, and between them the statements that changed it.
 *
 * @param events newest first
 */
public record TableHistory(List<Event> events) {
    /** Steps that are further apart than this belong to different changes. */
    private static final Duration LONGEST_PAUSE = Duration.ofMinutes(1);

    public sealed interface Event {
        Instant time();
    }

    /** A backup that holds the table. A foreign backup is one of another server. */
    public record Saved(SavedTable table, boolean foreign) implements Event {
        @Override
        public Instant time() {
            return table.time();
        }
    }

    /** A statement, and the last backup that has the rows as they were before it. */
    public record Changed(Statement statement, @Nullable SavedTable backupBefore) implements Event {
        @Override
        public Instant time() {
            return statement.startedAt();
        }
    }

    public static TableHistory of(ListedTable table, List<Statement> statements) {
        var events = new ArrayList<Event>();
        for (Statement statement : withStewardsStepsJoined(statements)) {
            SavedTable before = table.lastBackupBefore(statement.startedAt()).orElse(null);
            events.add(new Changed(statement, before));
        }
        table.backups().forEach(saved -> events.add(new Saved(saved, false)));
        table.foreignBackups().forEach(saved -> events.add(new Saved(saved, true)));
        events.sort(Comparator.comparing(Event::time).reversed());
        return new TableHistory(List.copyOf(events));
    }

    /** The rows that queries see now. Empty for a table that stores none, or that this user may not read. */
    public static Optional<Long> liveRows(TableName table, Session session) {
        return Activity.holderOf(table, session)
                .filter(live -> Rows.canBeSelected(live.definition()))
                .flatMap(live ->
                        ServerFailure.unlessDenied(() -> Rows.countIn(live.name(), live.definition(), session)));
    }

    /** One repair has many steps, which would push the accident out of view. Both lists have the newest first. */
    private static Deque<Statement> withStewardsStepsJoined(List<Statement> statements) {
        var joined = new ArrayDeque<Statement>();
        for (Statement statement : statements) {
            Statement later = joined.peekLast();
            boolean continues = later != null
                    && later.isStewards()
                    && statement.isStewards()
                    && later.user().equals(statement.user())
                    && later.startedAt().isBefore(statement.startedAt().plus(LONGEST_PAUSE));
            joined.add(continues ? statement.followedBy(joined.removeLast()) : statement);
        }
        return joined;
    }
}
