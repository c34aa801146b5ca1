package dev.steward.meltano;

import dev.steward.clickhouse.Server;
import dev.steward.clickhouse.Session;
import dev.steward.job.Job;
import dev.steward.journal.Effect;
import dev.steward.journal.Note;
import dev.steward.journal.Plan;
import dev.steward.journal.Reversal;
import dev.steward.journal.Step;
import dev.steward.journal.facts.MeltanoFacts;
import dev.steward.journal.facts.StepFacts;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** Plans the creation of Meltano's tables, which Steward never does on its own. */
public final class TableCreation {

    private TableCreation() {}

    public static Plan plan(Server server, StateTables tables, Job job) {
        Session session = server.pinnedSession(job);
        List<Sql> definitions = tables.definitions();
        List<Step> steps = Stream.of(
                        new Create("DATABASE", Sql.name(tables.schema()), tables.schema(), definitions.get(0)),
                        Create.table(tables.states(), definitions.get(1)),
                        Create.table(tables.locks(), definitions.get(2)))
                .filter(step -> !step.exists(session))
                .map(Step.class::cast)
                .toList();
        Note note = Note.info(
                steps.isEmpty()
                        ? "Both tables exist already, so there is nothing to create."
                        : "These are Meltano's own definitions. A pipeline uses these tables only if its schema and table settings point to them.");
        return new Plan("Create Meltano's tables in " + tables.schema(), session.serverId(), steps, List.of(note));
    }

    /** Undo keeps the tables. A pipeline may already use them, and empty tables do no harm. */
    public static Reversal reversal() {
        List<Note> notes = List.of(Note.info("Undo keeps the tables, because a pipeline may already use them."));
        return new Reversal(
                MeltanoFacts.CreateTable.class,
                (entry, session, job) -> new Plan(entry.title(), session.serverId(), List.of(), notes));
    }

    private record Create(String keyword, Sql target, String name, Sql sql) implements Step {

        static Create table(TableName name, Sql sql) {
            return new Create("TABLE", Sql.of("?", name), name.toString(), sql);
        }

        @Override
        public String description() {
            return "Create " + keyword.toLowerCase(Locale.ROOT) + " " + name;
        }

        @Override
        public StepFacts facts() {
            return new MeltanoFacts.CreateTable();
        }

        @Override
        public void check(Session session) {
            session.requireGrant(Sql.of("CREATE " + keyword + (keyword.equals("TABLE") ? " ON ?" : " ON ?.*"), target));
        }

        @Override
        public Optional<Effect> readBack(Session session) {
            return Effect.asPlannedIf(exists(session));
        }

        boolean exists(Session session) {
            return session.list(Sql.of("EXISTS " + keyword + " ?", target), row -> row.number("result"))
                    .contains(1L);
        }
    }
}
