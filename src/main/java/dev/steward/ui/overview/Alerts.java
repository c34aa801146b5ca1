package dev.steward.ui.overview;

import static java.util.stream.Collectors.groupingBy;

import dev.steward.activity.ReplacedTables;
import dev.steward.clickhouse.Server;
import dev.steward.clickhouse.Session;
import dev.steward.failure.Action;
import dev.steward.journal.JournalEntry;
import dev.steward.restore.history.UnfinishedEntries;
import dev.steward.restore.recovery.UnfinishedWork;
import dev.steward.restore.undrop.DroppedTable;
import dev.steward.restore.undrop.Undrop;
import dev.steward.sql.TableName;
import dev.steward.text.Amounts;
import dev.steward.text.Times;
import dev.steward.ui.command.Command;
import dev.steward.ui.jobs.Loadable;
import dev.steward.ui.model.Messages;
import dev.steward.ui.model.RemedyOffers;
import dev.steward.ui.plan.PlanReviews;
import dev.steward.ui.screen.ConnectedModel;
import dev.steward.workbench.Feature;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What cannot wait: restores that did not finish, and dropped tables that the server can still bring back. */
public final class Alerts extends ConnectedModel {
    private static final int MOST_SHOWN = 4;
    private static final int MOST_NAMED = 12;

    public enum Kind {
        UNFINISHED_WORK,
        DROPPED_TABLES
    }

    /** Something to act on, with a button for each way to do so. */
    public record Alert(String text, List<RemedyOffers.Offer> offers, boolean red) {
        Alert(String text, List<RemedyOffers.Offer> offers) {
            this(text, offers, false);
        }
    }

    private final PlanReviews reviews;
    private final Kind kind;
    private final Loadable<List<Alert>> alerts = loadable();
    private Runnable afterChange = this::refresh;

    public Alerts(PlanReviews reviews, Kind kind) {
        super(reviews.context());
        this.reviews = reviews;
        this.kind = kind;
    }

    public Loadable<List<Alert>> all() {
        return alerts;
    }

    /** For a page that has more to read again than these alerts. */
    void afterChange(Runnable refreshing) {
        afterChange = refreshing;
    }

    void refresh() {
        Server server = context.server();
        alerts.update(job -> switch (kind) {
            case UNFINISHED_WORK ->
                UnfinishedEntries.listedOn(reviews.journal().outline(), server.id()).stream()
                        .limit(MOST_SHOWN)
                        .map(this::alertOn)
                        .toList();
            case DROPPED_TABLES -> alertsOnDropped(server.session(job)).toList();
        });
    }

    AlertSource source() {
        return new AlertSource(
                alerts,
                switch (kind) {
                    case UNFINISHED_WORK -> Messages.of("alerts.unfinishedWorkUnread");
                    case DROPPED_TABLES -> Messages.of("alerts.droppedTablesUnread");
                });
    }

    /** A database that is gone, or that has lost many tables, gets one alert and one plan. */
    private Stream<Alert> alertsOnDropped(Session session) {
        List<DroppedTable> all = DroppedTable.all(session);
        Set<String> gone = Undrop.droppedDatabases(all, session);
        return all.stream()
                .collect(groupingBy(table -> table.name().database(), LinkedHashMap::new, Collectors.toList()))
                .entrySet()
                .stream()
                .flatMap(database -> gone.contains(database.getKey())
                                || database.getValue().size() > MOST_SHOWN
                        ? Stream.of(alertOn(database.getKey(), gone.contains(database.getKey()), database.getValue()))
                        : database.getValue().stream().map(table -> alertOn(table, session)));
    }

    private Alert alertOn(String database, boolean gone, List<DroppedTable> tables) {
        List<String> names = tables.stream()
                .map(table -> table.name().table())
                .distinct()
                .sorted()
                .toList();
        String count = Messages.count("noun.table", names.size());
        String time = timeLeftOf(tables.get(tables.size() - 1));
        String listed = names.size() > MOST_NAMED ? Amounts.some(names) : String.join(", ", names);
        String denial = denial(Feature.UNDROP);
        return undropping(
                gone
                        ? Messages.of("emergencies.databaseWasDropped", database, count, time, listed, denial)
                        : Messages.of("emergencies.tablesWereDropped", database, count, time, listed, denial),
                Messages.of("emergencies.undropAll"),
                () -> reviews.undrop().database(database, afterChange));
    }

    private Alert alertOn(DroppedTable table, Session session) {
        TableName name = table.name();
        String time = timeLeftOf(table);
        String denial = denial(Feature.UNDROP);
        String text = ReplacedTables.successorOf(table, session)
                .map(live -> Messages.of("emergencies.wasReplaced", live, time, name.table(), denial))
                .orElseGet(() -> Messages.of("emergencies.wasDroppedServerCan", name, time, denial));
        return undropping(
                text, Messages.of("emergencies.undrop"), () -> reviews.undrop().table(name, afterChange));
    }

    /** With the end, because the alert stays on the screen while the time runs out. */
    private String timeLeftOf(DroppedTable table) {
        return Messages.of(
                "emergencies.timeLeft",
                Times.span(table.timeLeft()),
                Times.exact(clock().instant().plus(table.timeLeft())));
    }

    private Alert undropping(String text, String button, Runnable review) {
        boolean allowed = denial(Feature.UNDROP).isEmpty();
        return new Alert(text.strip(), allowed ? List.of(new RemedyOffers.Offer(button, review)) : List.of());
    }

    private Alert alertOn(JournalEntry entry) {
        Runnable rollBack = () -> reviews.undo(entry, afterChange);
        Runnable finish = () -> reviews.open(
                        Messages.of("emergencies.finishTitle"),
                        job -> UnfinishedWork.finish(entry, reviews.journal(), context.server(), job),
                        plan -> Command.of("recover", entry.id()),
                        afterChange)
                .offer(RemedyOffers.NONE.on(Action.UNDO_ENTRY, rollBack));
        return new Alert(
                Messages.of("emergencies.thisWasLeftHalfway", entry.title(), entry.message())
                        .strip(),
                List.of(
                        new RemedyOffers.Offer(Messages.of("emergencies.finish"), finish),
                        new RemedyOffers.Offer(Messages.of("emergencies.rollBack"), rollBack)));
    }
}
