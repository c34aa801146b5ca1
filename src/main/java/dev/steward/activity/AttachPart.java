package dev.steward.activity;

import dev.steward.clickhouse.Session;
import dev.steward.failure.Action;
import dev.steward.failure.Failure;
import dev.steward.failure.Refusal;
import dev.steward.failure.Remedy;
import dev.steward.journal.Effect;
import dev.steward.journal.Step;
import dev.steward.journal.facts.ActivityFacts;
import dev.steward.journal.facts.StepFacts;
import dev.steward.rows.LosslessSettings;
import dev.steward.rows.RowDifference;
import dev.steward.schema.LiveObject;
import dev.steward.sql.Sql;
import dev.steward.table.MergePause;
import dev.steward.text.Amounts;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Attaches one part, and compares its rows with the rest of its partition. A part that repeats rows is detached again. */
final class AttachPart implements Step {
    private final LiveObject table;
    private final DetachedPart part;
    private final boolean keepDuplicates;
    private final @Nullable MergePause pause;
    private String attachedAs = "";
    private @Nullable Counts counts;
    private boolean takenBack;

    private record Counts(long rows, long duplicates) {}

    /** @param pause null if merges cannot be paused */
    AttachPart(LiveObject table, DetachedPart part, boolean keepDuplicates, @Nullable MergePause pause) {
        this.table = table;
        this.part = part;
        this.keepDuplicates = keepDuplicates;
        this.pause = pause;
    }

    @Override
    public String description() {
        return "Attach part " + part.name() + " to " + table.name();
    }

    /** The setting makes the server answer with the part's new name. */
    @Override
    public Sql sql() {
        return Sql.of(
                "ALTER TABLE ? ATTACH PART ? SETTINGS alter_partition_verbose_result = 1", table.name(), part.name());
    }

    @Override
    public StepFacts facts() {
        return new ActivityFacts.AttachPart(
                table.name().database(), table.name().table(), table.uuid(), part.name(), attachedAs);
    }

    @Override
    public boolean isPointOfNoReturn() {
        return true;
    }

    @Override
    public void check(Session session) {
        session.requireGrant(Sql.of("SELECT, INSERT, ALTER DELETE ON ?", table.name()));
        PartPlans.requireSame(table, session);
        if (!DetachedPart.all(table.name(), session).contains(part)) {
            throw new Refusal(
                    "Part " + part.name() + " has been attached, changed or removed since the plan was made.",
                    "Make the plan again.");
        }
    }

    @Override
    public void apply(Session session) {
        if (pause != null) {
            pause.start(Set.of(table.name()), session);
        }
        // A cancel must not leave a part attached that has not been compared.
        Session sure = session.uncancellable().patiently();
        attachedAs = sure.ask(sql(), row -> row.string("part_name")).stream()
                .findFirst()
                .orElse("");
        if (attachedAs.isEmpty()) {
            return;
        }
        Counts found;
        try {
            found = compare(session);
        } catch (Failure failure) {
            if (!takeBack(sure)) {
                throw failure;
            }
            throw new Failure(
                    "Part " + part.name() + " could not be compared with the table. " + detachedAgain() + " "
                            + failure.problem(),
                    failure.remedy(),
                    failure.detail());
        }
        counts = found;
        if (found.duplicates > 0 && !keepDuplicates && takeBack(sure)) {
            throw new Failure(
                    duplicatesIn(found) + " " + detachedAgain(),
                    Remedy.of(
                            "If the table should have these rows twice, force the attaching of " + attachedAs + ".",
                            Action.FORCE,
                            attachedAs));
        }
    }

    @Override
    public Optional<Effect> readBack(Session session) {
        if (takenBack || (attachedAs.isEmpty() && DetachedPart.exists(table.name(), part.name(), session))) {
            return Optional.empty();
        }
        Counts found = counts;
        if (found == null || found.rows == 0) {
            return shortfall(
                    "Part " + part.name() + " was attached, but could not be compared with the rest of its partition.",
                    "Check partition " + part.partition() + " of " + table.name() + " for duplicated rows.");
        }
        if (found.duplicates == 0) {
            return Optional.of(Effect.of(facts()));
        }
        return keepDuplicates
                ? Optional.of(Effect.of(facts()).remarking(duplicatesIn(found) + " Those rows are now there twice."))
                : shortfall(
                        duplicatesIn(found) + " The server merged the part before Steward could detach it again.",
                        "Remove the duplicated rows from partition " + part.partition() + ".");
    }

    private Optional<Effect> shortfall(String problem, String advice) {
        return Optional.of(new Effect(facts(), "", new Failure(problem, advice)));
    }

    /** Finds no rows if the part has been merged already. */
    private Counts compare(Session session) {
        Sql query = Sql.of("""
                SELECT toInt64(sum(steward_own)) AS steward_rows, toInt64(sum(least(steward_own, steward_others))) AS steward_twice FROM (
                  SELECT countIf(_part = ?) AS steward_own, count() - steward_own AS steward_others
                  FROM ? WHERE _partition_id = ? GROUP BY ?)""", attachedAs, table.name(), part.partition(), RowDifference.hashOf(table.definition()));
        Map<String, String> settings = Map.of("max_bytes_before_external_group_by", "500000000");
        Session reading = LosslessSettings.reading(session).preferring(settings);
        return reading.list(query, row -> new Counts(row.number("steward_rows"), row.number("steward_twice")))
                .get(0);
    }

    private boolean takeBack(Session session) {
        DetachPart.currentNameOf(attachedAs, table.name(), session).ifPresent(current -> {
            session.execute(new DetachPart(table, current).sql());
            attachedAs = current;
            takenBack = true;
        });
        return takenBack;
    }

    private String duplicatesIn(Counts found) {
        return table.name() + " already had " + Amounts.number(found.duplicates) + " of the "
                + Amounts.count(found.rows, "row") + " in part " + part.name() + ".";
    }

    private String detachedAgain() {
        return "Steward has detached the part again, and its name is now " + attachedAs + ".";
    }
}
