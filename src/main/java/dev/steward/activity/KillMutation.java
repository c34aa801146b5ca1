package dev.steward.activity;

import dev.steward.clickhouse.Server;
import dev.steward.clickhouse.Session;
import dev.steward.failure.Failure;
import dev.steward.failure.Refusal;
import dev.steward.job.Job;
import dev.steward.journal.Effect;
import dev.steward.journal.Note;
import dev.steward.journal.Plan;
import dev.steward.journal.Step;
import dev.steward.journal.facts.ActivityFacts;
import dev.steward.journal.facts.StepFacts;
import dev.steward.restore.request.Losses;
import dev.steward.sql.Secrets;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.text.Amounts;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Stops a mutation that has not finished. */
public record KillMutation(TableMutation mutation) implements Step {
    public static Plan plan(TableName table, String id, boolean acceptLoss, Server server, Job job) {
        Session session = server.pinnedSession(job);
        TableName holder = Activity.requireHolderOf(table, session).name();
        TableMutation mutation = TableMutation.unfinished(holder, session).stream()
                .filter(one -> one.id().equals(id))
                .findFirst()
                .orElseThrow(() -> new Refusal(
                        table + " has no unfinished mutation " + id + ".",
                        "The mutation may have finished, or have been killed."));
        var notes = new ArrayList<>(List.of(
                Note.info("The mutation is: " + Secrets.masked(mutation.statement())),
                Note.warning("The mutation has yet to reach " + Amounts.count(mutation.partsToDo(), "part")
                        + ". Parts that it has changed already stay changed. Killing it cannot be undone.")));
        if (mutation.followsDefinition()) {
            notes.add(
                    Losses.note(
                            "The definition of " + table
                                    + " has changed already, and this mutation makes the parts follow it. "
                                    + "Without the mutation, the column may be empty or unreadable in those parts until you change the definition back."));
        }
        String title = "Kill mutation " + id + " of " + table;
        return new Plan(
                title, session.serverId(), List.of(new KillMutation(mutation)), Losses.require(notes, acceptLoss));
    }

    @Override
    public String description() {
        return "Kill mutation " + mutation.id() + " of " + mutation.table();
    }

    @Override
    public Sql sql() {
        return Sql.of(
                "KILL MUTATION WHERE ? AND mutation_id = ?", SystemTables.about(mutation.holder()), mutation.id());
    }

    @Override
    public StepFacts facts() {
        return new ActivityFacts.KillMutation(
                mutation.table().database(), mutation.table().table(), mutation.id());
    }

    @Override
    public boolean canBeUndone() {
        return false;
    }

    @Override
    public Optional<String> displaces() {
        return Optional.of(mutation.table().toString());
    }

    @Override
    public void check(Session session) {
        if (TableMutation.unfinished(mutation.holder(), session).stream().noneMatch(this::isTheSame)) {
            throw new Refusal(
                    "Mutation " + mutation.id() + " of " + mutation.table() + " has ended since the plan was made.",
                    "Nothing was changed.");
        }
    }

    /** The server forgets a killed mutation. On a replicated table that takes a moment. */
    @Override
    public Optional<Effect> readBack(Session session) {
        Optional<TableMutation> left = find(session);
        for (int attempt = 0; attempt < 20 && left.filter(one -> !one.done()).isPresent(); attempt++) {
            session.job().sleep(Duration.ofMillis(100));
            left = find(session);
        }
        return left.isEmpty()
                ? Optional.of(Effect.asPlanned())
                : left.filter(TableMutation::done)
                        .map(done -> Effect.lacking(new Failure(
                                "The mutation finished before it could be killed.",
                                "Compare the table with a backup to see what it has changed.")));
    }

    private Optional<TableMutation> find(Session session) {
        return Stream.concat(
                        TableMutation.unfinished(mutation.holder(), session).stream(),
                        TableMutation.latest(mutation.holder(), session).stream())
                .filter(this::isTheSame)
                .findFirst();
    }

    /** A table that has been created again uses the same IDs. */
    private boolean isTheSame(TableMutation other) {
        return other.id().equals(mutation.id())
                && other.createdAt().equals(mutation.createdAt())
                && other.commands().equals(mutation.commands());
    }
}
