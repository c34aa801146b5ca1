package dev.steward.restore.step.create;

import dev.steward.clickhouse.Session;
import dev.steward.failure.Failure;
import dev.steward.journal.Effect;
import dev.steward.journal.facts.ObjectFacts;
import dev.steward.journal.facts.StepFacts;
import dev.steward.restore.compare.Presence;
import dev.steward.restore.step.StatementsStep;
import dev.steward.schema.Definers;
import dev.steward.schema.Definition;
import dev.steward.schema.LiveSchema;
import dev.steward.schema.ObjectKind;
import dev.steward.schema.ParsedDefinition;
import dev.steward.sql.OnCluster;
import dev.steward.sql.Secrets;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.table.FoundTable;
import dev.steward.table.PausedView;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Gives a materialized view another query in place. Each insert is processed by the old query or by the new one, and none by both. */
public record ModifyQuery(TableName name, Definition before, Definition after, OnCluster cluster)
        implements StatementsStep {

    private static final Set<String> ALTERABLE = Set.of("AS", "COMMENT", "DEFINER", "SQL SECURITY");

    /** Whether ALTER can make the one into the other, and the journal may keep the live statement for an undo. */
    public static boolean isPossible(Definition live, Definition wanted) {
        if (Stream.of(live, wanted)
                        .anyMatch(view -> view.kind() != ObjectKind.MATERIALIZED_VIEW || view.isRefreshable())
                || live.hasMaskedSecret()
                || !Secrets.masked(live.body()).equals(live.body())) {
            return false;
        }
        ParsedDefinition from = ParsedDefinition.of(Presence.comparable(live));
        ParsedDefinition to = ParsedDefinition.of(Presence.comparable(wanted));
        return fixedPartOf(from).changesTo(fixedPartOf(to)).isEmpty()
                && from.clause("SQL SECURITY").isEmpty()
                        == to.clause("SQL SECURITY").isEmpty();
    }

    @Override
    public String description() {
        return "Change the query of " + name;
    }

    @Override
    public Optional<String> displaces() {
        return Optional.of(name.table());
    }

    @Override
    public List<Sql> statements() {
        ParsedDefinition from = ParsedDefinition.of(before);
        ParsedDefinition to = ParsedDefinition.of(after);
        var statements = new ArrayList<>(List.of(PausedView.modifying(name, cluster, to.clause("AS"))));
        if (!from.clause("COMMENT").equals(to.clause("COMMENT"))) {
            Sql comment = Sql.foreign(to.clause("COMMENT").isEmpty() ? "''" : to.clause("COMMENT"));
            statements.add(Sql.of("ALTER TABLE ?? MODIFY COMMENT ?", name, cluster, comment));
        }
        if (Stream.of("DEFINER", "SQL SECURITY")
                .anyMatch(clause -> !from.clause(clause).equals(to.clause(clause)))) {
            Sql security = Sql.foreign(to.clause("SQL SECURITY"));
            Sql definer = Definers.of(after)
                    .map(user -> Sql.of(" DEFINER = ?", Sql.name(user)))
                    .orElse(Sql.of(""));
            statements.add(Sql.of("ALTER TABLE ?? MODIFY SQL SECURITY ??", name, cluster, security, definer));
        }
        return statements;
    }

    @Override
    public StepFacts facts() {
        return factsWith("");
    }

    @Override
    public void check(Session session) {
        session.requireGrant(Sql.of("ALTER VIEW MODIFY QUERY ON ?", name));
        StatementsStep.requireCurrent(name, live -> live.definition().equals(before), session);
    }

    /** The server works out the columns of the view from its query. */
    @Override
    public Optional<Effect> readBack(Session session) {
        Definition live = FoundTable.required(name, session).definition();
        ParsedDefinition found = ParsedDefinition.of(Presence.comparable(live));
        ParsedDefinition wanted = ParsedDefinition.of(Presence.comparable(after));
        boolean asPlanned = new ParsedDefinition(wanted.columns(), found.extras(), found.clauses())
                        .changesTo(wanted)
                        .isEmpty()
                || Presence.areAlike(live, after, new LiveSchema(session));
        String problem = name + " was changed, and still differs: " + String.join("; ", found.changesTo(wanted)) + ".";
        Failure rest = asPlanned ? null : new Failure(problem, "Check the view, or undo the restore.");
        return Optional.of(new Effect(factsWith(ReplaceGlobal.digestOf(live)), "", rest))
                .filter(changed -> asPlanned || !live.equals(before));
    }

    /** The columns of a view that writes into another table follow from its query. */
    private static ParsedDefinition fixedPartOf(ParsedDefinition view) {
        var clauses = new LinkedHashMap<>(view.clauses());
        clauses.keySet().removeAll(ALTERABLE);
        return new ParsedDefinition(view.clause("TO").isEmpty() ? view.columns() : Map.of(), view.extras(), clauses);
    }

    private StepFacts factsWith(String digest) {
        return new ObjectFacts.ModifyView(name.database(), name.table(), cluster, before.uuid(), before.body(), digest);
    }
}
