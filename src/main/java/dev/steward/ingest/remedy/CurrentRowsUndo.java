package dev.steward.ingest.remedy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.steward.clickhouse.Session;
import dev.steward.failure.Refusal;
import dev.steward.job.Job;
import dev.steward.journal.Effect;
import dev.steward.journal.JournalEntry;
import dev.steward.journal.Note;
import dev.steward.journal.Plan;
import dev.steward.journal.Reversal;
import dev.steward.journal.Step;
import dev.steward.journal.facts.CdcFacts;
import dev.steward.journal.facts.StepFacts;
import dev.steward.rows.Rows;
import dev.steward.schema.AsideNames;
import dev.steward.schema.LiveObject;
import dev.steward.schema.LiveSchema;
import dev.steward.schema.ObjectId;
import dev.steward.schema.ObjectKind;
import dev.steward.schema.References;
import dev.steward.sql.OnCluster;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.sql.Token;
import dev.steward.storage.Digests;
import dev.steward.table.DeactivationState;
import dev.steward.table.FoundTable;
import dev.steward.table.SwapNames;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Undoes a view of current rows. Views are dropped. A table is set aside, because it may hold rows that its source has
 * lost.
 */
public final class CurrentRowsUndo {

    private CurrentRowsUndo() {}

    public static Reversal reversal() {
        return new Reversal(CdcFacts.CurrentRows.class, CurrentRowsUndo::reverse);
    }

    /** A hash that changes when the object is altered. */
    static String digestOf(LiveObject live) {
        return Digests.sha256Of(live.definition().tokens().stream()
                .map(Token::text)
                .collect(joining(" "))
                .getBytes(UTF_8));
    }

    private static Plan reverse(JournalEntry entry, Session session, Job job) {
        var steps = new ArrayList<Remove>();
        var notes = new ArrayList<Note>();
        for (CdcFacts.CreateCurrentRows facts :
                entry.attempted(CdcFacts.CreateCurrentRows.class).toList()) {
            LiveObject live = find(facts, session).orElse(null);
            if (live == null) {
                notes.add(Note.info(facts.name() + " is left alone, because it was dropped or replaced."));
                continue;
            }
            if (!facts.digest().isEmpty() && !facts.digest().equals(digestOf(live))) {
                notes.add(Note.risk(live.name() + " was altered after Steward created it."));
            }
            boolean isTable = live.definition().kind() == ObjectKind.TABLE;
            TableName aside = isTable ? AsideNames.in(live.name().database(), UUID.randomUUID()) : null;
            steps.add(0, new Remove(live, aside, isTable ? Rows.count(live.name(), session) : 0, facts.cluster()));
        }
        List<ObjectId> removed =
                steps.stream().map(step -> ObjectId.of(step.live.name())).toList();
        for (LiveObject reader : new LiveSchema(session).viewsAndDictionaries()) {
            ObjectId id = ObjectId.of(reader.name());
            var references = new References(id, reader.definition(), removed::contains);
            if (!removed.contains(id) && !Collections.disjoint(removed, references.all())) {
                notes.add(Note.risk(
                        reader.name() + " depends on an object that this undo removes, and will stop working."));
            }
        }
        return new Plan(entry.title(), session.serverId(), List.copyOf(steps), notes);
    }

    /** Finds the object by its UUID, even if it was renamed. The name is used only in a database without UUIDs. */
    private static Optional<LiveObject> find(CdcFacts.CreateCurrentRows facts, Session session) {
        UUID uuid = facts.uuid();
        var schema = new LiveSchema(session);
        return uuid == null
                ? schema.object(TableName.parse(facts.name()))
                        .filter(live -> digestOf(live).equals(facts.digest()))
                : FoundTable.by(uuid, session).map(FoundTable::name).flatMap(schema::object);
    }

    private record Remove(LiveObject live, @Nullable TableName aside, long rows, OnCluster cluster) implements Step {

        @Override
        public String description() {
            return aside == null
                    ? "Drop " + live.definition().kind().noun() + " " + live.name()
                    : "Set " + live.name() + " aside";
        }

        @Override
        public Sql sql() {
            return Sql.join(";\n", statements());
        }

        @Override
        public void apply(Session session) {
            statements().forEach(session.uncancellable()::execute);
        }

        /**
         * A table that is set aside is also detached, so that no query can bypass the row policies of its former name.
         */
        private List<Sql> statements() {

            return aside == null
                    ? List.of(Sql.of("DROP VIEW ?? SYNC", live.name(), cluster))
                    : List.of(
                            Sql.of("RENAME TABLE ? TO ??", live.name(), aside, cluster),
                            Sql.of("DETACH TABLE ?? PERMANENTLY SYNC", aside, cluster));
        }

        @Override
        public StepFacts facts() {
            return new CdcFacts.RemoveCurrentRows(
                    new SwapNames(live.name(), requireNonNullElse(aside, new TableName("", "")), cluster),
                    DeactivationState.known(live.uuid()),
                    rows);
        }

        @Override
        public boolean canBeUndone() {
            return false;
        }

        @Override
        public void check(Session session) {
            session.requireGrant(Sql.of(aside == null ? "DROP VIEW ON ?" : "DROP TABLE ON ?", live.name()));
            if (!isThere(session)) {
                throw new Refusal(live.name() + " has changed since the plan was made.", "Make the plan again.");
            }
        }

        @Override
        public Optional<Effect> readBack(Session session) {
            return Effect.asPlannedIf(!isThere(session));
        }

        private boolean isThere(Session session) {
            return new LiveSchema(session)
                    .object(live.name())
                    .filter(live::equals)
                    .isPresent();
        }
    }
}
