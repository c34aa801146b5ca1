package dev.steward.restore;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.steward.clickhouse.Session;
import dev.steward.failure.Refusal;
import dev.steward.journal.Change;
import dev.steward.journal.Guard;
import dev.steward.journal.Note;
import dev.steward.journal.Plan;
import dev.steward.journal.Step;
import dev.steward.schema.Anatomy;
import dev.steward.schema.AsideNames;
import dev.steward.schema.Definition;
import dev.steward.schema.LiveObject;
import dev.steward.schema.LiveSchema;
import dev.steward.schema.ObjectId;
import dev.steward.schema.ObjectKind;
import dev.steward.schema.TableEngine;
import dev.steward.schema.Ttls;
import dev.steward.sql.TableName;
import dev.steward.text.Amounts;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * A table that something other than a plan builds beside its name, such as the server's own RESTORE. It is put in place as any
 * restored table is.
 *
 * @param cluster empty for this server only
 */
public record Staged(TableName name, TableName aside, String cluster) {
    public static Staged beside(TableName name, String cluster, Session session) {
        return new Staged(name, AsideNames.of(name, session.now()), cluster);
    }

    public static Staged fromJson(JsonNode facts) {
        Site site = Site.fromJson(facts);
        return new Staged(site.name(), site.aside(), site.cluster());
    }

    /** With these facts in the journal, the table is listed among those that are set aside for as long as it lies there. */
    public ObjectNode toJson() {
        return site().toJson().put(AsideTable.KNOWN_BY_NAME, true);
    }

    /** Renames it, or swaps it with the live table. */
    public Plan placing(boolean acceptLoss, Session session) {
        var schema = new LiveSchema(session);
        Definition built = schema.object(aside)
                .map(LiveObject::definition)
                .orElseThrow(() -> new Refusal(aside + " is no longer there.", "It has been put in place, or purged."));
        Definition live = schema.object(name).map(LiveObject::definition).orElse(null);
        ObjectId id = ObjectId.of(name);
        var notes = new ArrayList<Note>();
        Step step = live == null
                ? new Publish(site(), built.uuid())
                : swap(live, built, new Losses(acceptLoss, notes), session);
        if (live != null) {
            notes.add(Note.info("The live " + name + " is kept as " + aside + " until you purge it."));
        }
        if (Ttls.anyIn(built)) {
            notes.add(Note.warning(
                    "Its TTL has applied since the server restored it, and removes the rows that have expired."));
        }
        String rows = (live == null ? "+ " : "~ its rows → ")
                + Amounts.count(new Located(aside, built, true).rows(session), "row") + " from the backup";
        Change change =
                Comparison.change(id, live == null ? Change.Kind.NEW : Change.Kind.CHANGED, live, built, List.of(rows));
        return new Plan(
                "Put the restored " + name + " in place",
                session.serverId(),
                List.of(step),
                notes,
                List.of(change),
                Guard.NONE,
                null);
    }

    private Step swap(Definition live, Definition built, Losses losses, Session session) {
        if (live.kind() != ObjectKind.TABLE || built.kind() != ObjectKind.TABLE) {
            throw new Refusal(
                    "Only a table can be swapped with a table.",
                    "Purge " + aside + ": if it is a materialized view, it is at work meanwhile.");
        }
        Replicas.requireAll(name, TableEngine.of(live), cluster, session);
        var dependents = new Dependents(session, Set.of());
        List<LiveObject> readers = dependents.of(ObjectId.of(name));
        readers.forEach(reader -> losses.ofDependent(reader, name, Anatomy.of(live), Anatomy.of(built)));
        return new Swap(
                site(),
                Inert.of(name, live),
                new Built(site(), built.uuid()).asIncoming(),
                dependents.dictionariesOn(ObjectId.of(name)),
                new Swap.Fresh(
                        live,
                        new Located(name, live, true).rows(session) > 0,
                        List.of(),
                        losses.accepted() ? List.of() : readers));
    }

    private Site site() {
        return new Site(name, aside, cluster);
    }
}
