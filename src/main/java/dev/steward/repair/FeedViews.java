package dev.steward.repair;

import static java.util.stream.Collectors.toMap;

import dev.steward.clickhouse.Session;
import dev.steward.failure.Failure;
import dev.steward.journal.Effect;
import dev.steward.journal.Step;
import dev.steward.journal.facts.PreparationFacts;
import dev.steward.journal.facts.StepFacts;
import dev.steward.restore.step.WorkTables;
import dev.steward.rows.LosslessSettings;
import dev.steward.rows.Rows;
import dev.steward.schema.Definition;
import dev.steward.schema.LiveObject;
import dev.steward.schema.ObjectId;
import dev.steward.schema.References;
import dev.steward.sql.Quote;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.sql.TokenSequence;
import dev.steward.text.Amounts;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;

/**
 * Runs each materialized view's query on the rows that have been put back, and inserts the result into the view. The table got those
 * rows as parts, which fires no view. Nothing shows afterwards whether a view has had them, so this step is never repeated.
 */
final class FeedViews implements Step {
    private final RowDiff diff;
    private final List<Verdict> missing;
    private final List<LiveObject> views;
    private final WorkTables work;
    private final TableName rows;
    private final List<TableName> fed = new CopyOnWriteArrayList<>();

    FeedViews(RowDiff diff, List<Verdict> missing, List<LiveObject> views, WorkTables work) {
        this.diff = diff;
        this.missing = missing;
        this.views = views;
        this.work = work;
        rows = work.newDraft();
    }

    @Override
    public String description() {
        return "Give the rows that were put back to "
                + Amounts.some(views.stream().map(LiveObject::name).toList());
    }

    /** The plan shows this simpler equivalent. What really runs matches the columns by name. */
    @Override
    public Sql sql() {
        return Sql.join(
                ";\n",
                views.stream()
                        .map(view -> Sql.of("INSERT INTO ? ?", view.name(), queryOf(view)))
                        .toList());
    }

    @Override
    public StepFacts facts() {
        return new PreparationFacts.FeedViews(
                diff.table().name().database(), diff.table().name().table(), work.id());
    }

    @Override
    public boolean isPointOfNoReturn() {
        return true;
    }

    @Override
    public void check(Session session) {
        views.forEach(view -> session.requireGrant(Sql.of("INSERT ON ?", view.name())));
    }

    @Override
    public void apply(Session session) {
        ComparedTable table = diff.table();
        try {
            WorkTables.create(rows, null, WorkTables.shapeFor(table.definition(), session), session);
            RowCopy.between(
                    diff.local(session.job()),
                    diff.differing().rows(true, missing),
                    table.match().common(),
                    session,
                    rows);
            views.forEach(view -> feed(view, session));
        } finally {
            WorkTables.drop(List.of(rows), session.uncancellable());
        }
    }

    @Override
    public Optional<Effect> readBack(Session session) {
        List<TableName> open = views.stream()
                .map(LiveObject::name)
                .filter(view -> !fed.contains(view))
                .toList();
        String problem = "The rows are back in " + diff.table().name() + ", but " + Amounts.some(open)
                + " may not have processed them.";
        String advice = "Compare those views' tables with the backup.";
        return Optional.of(Effect.lacking(open.isEmpty() ? null : new Failure(problem, advice)));
    }

    private void feed(LiveObject view, Session session) {
        Sql query = queryOf(view);
        Sql columns = Sql.names(session.strings(Sql.of("DESCRIBE (?)", query)).stream()
                .filter(Rows.columnsOf(view.definition())::containsKey)
                .toList());
        LosslessSettings.writing(LosslessSettings.reading(session))
                .execute(Sql.of("INSERT INTO ? (?) SELECT ? FROM (?)", view.name(), columns, columns, query));
        fed.add(view.name());
    }

    private Sql queryOf(LiveObject view) {
        ObjectId source = ObjectId.of(diff.table().name());
        Definition moved = new References(ObjectId.of(view.name()), view.definition(), ObjectId::isTable)
                .renamed(id -> id.equals(source) ? ObjectId.of(rows) : id);
        // The query may name its columns through the table's name.
        var query = new TokenSequence(moved.clause("AS"));
        return Sql.foreign(query.with(IntStream.range(0, query.size())
                .filter(at -> query.get(at).isName()
                        && query.get(at).value().equals(rows.table())
                        && query.get(at - 3).isAny("FROM", "JOIN")
                        && !query.get(at + 1).is("AS"))
                .boxed()
                .collect(toMap(
                        at -> new TokenSequence.Span(at + 1, at + 1), at -> " AS " + Quote.name(source.name())))));
    }
}
