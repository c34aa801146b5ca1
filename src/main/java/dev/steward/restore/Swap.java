package dev.steward.restore;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.steward.clickhouse.ServerFailure;
import dev.steward.clickhouse.Session;
import dev.steward.failure.Failure;
import dev.steward.journal.Effect;
import dev.steward.json.JsonWriter;
import dev.steward.rows.Rows;
import dev.steward.schema.Anatomy;
import dev.steward.schema.Definition;
import dev.steward.schema.LiveObject;
import dev.steward.schema.ObjectId;
import dev.steward.schema.References;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.text.Amounts;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Exchanges a live table with the one beside it. Afterwards the name aside holds the user's data, so only UUIDs tell the two apart. */
final class Swap implements Statements {
    static final String KIND = "swap";

    private final Site site;
    private final Inert outgoing;
    private final Inert incoming;
    private final List<TableName> dictionaries;
    private final Fresh fresh;
    private volatile String markBefore = "";
    private volatile boolean acknowledged;

    /**
     * What the plan saw.
     *
     * @param live the outgoing table
     * @param hadRows if not, it must still have none
     * @param carried the columns whose rows are carried; null where rows that reach the outgoing table meanwhile are no concern
     * @param readers those that must work with the incoming table
     */
    record Fresh(Definition live, boolean hadRows, @Nullable List<String> carried, List<LiveObject> readers) {}

    Swap(Site site, Inert outgoing, Inert incoming, List<TableName> dictionaries, Fresh fresh) {
        this.site = site;
        this.outgoing = outgoing;
        this.incoming = incoming;
        this.dictionaries = dictionaries;
        this.fresh = fresh;
    }

    @Override
    public String kind() {
        return KIND;
    }

    @Override
    public String description() {
        return "Swap " + site.name() + " with " + site.aside();
    }

    @Override
    public Optional<String> displaces() {
        return Optional.of(site.name().table());
    }

    @Override
    public boolean isPointOfNoReturn() {
        return true;
    }

    @Override
    public List<Sql> statements() {
        var statements = new ArrayList<Sql>();
        if (incoming.detached()) {
            statements.add(incoming.attaching(site.aside(), site.onCluster()));
        }
        var between = new TableName(site.aside().database(), site.aside().table() + "_tmp");
        statements.add(
                outgoing.uuid() != null
                        ? Sql.of("EXCHANGE TABLES ? AND ??", site.name(), site.aside(), site.onCluster())
                        : Sql.of(
                                "RENAME TABLE ? TO ?, ? TO ?, ? TO ??",
                                site.name(),
                                between,
                                site.aside(),
                                site.name(),
                                between,
                                site.aside(),
                                site.onCluster()));
        statements.addAll(outgoing.quieting(site.aside(), site.onCluster()));
        statements.addAll(incoming.returningTtls(site.name(), site.onCluster()));
        dictionaries.forEach(
                dictionary -> statements.add(Sql.of("SYSTEM RELOAD DICTIONARY? ?", site.onCluster(), dictionary)));
        return statements;
    }

    @Override
    public ObjectNode undoFacts() {
        ObjectNode facts = site.toJson()
                .put("built", fresh.carried() != null)
                .put("all_rows_wanted", !fresh.hadRows() || !List.of().equals(fresh.carried()));
        facts.set("carried", JsonWriter.strings(requireNonNullElse(fresh.carried(), List.of())));
        facts.set("outgoing", outgoing.toJson());
        return facts.set("incoming", incoming.toJson());
    }

    @Override
    public void check(Session session) {
        site.requireGrants(session);
        if (!dictionaries.isEmpty()) {
            session.requireGrant(Sql.of("SYSTEM RELOAD DICTIONARY ON *.*"));
        }
        watchFromNow(session);
        if (Located.at(site.name(), session)
                .filter(found ->
                        found.definition().equals(fresh.live()) && (fresh.hadRows() || found.rows(session) == 0))
                .isEmpty()) {
            throw Statements.stale(site.name());
        }
    }

    @Override
    public void apply(Session session) {
        if (!isOutgoing(Located.at(site.name(), session)) || !incoming.is(Located.at(site.aside(), session))) {
            throw new Failure(
                    site.name() + " changed while its replacement was being built.", "Undo this, and restore again.");
        }
        fresh.readers().forEach(reader -> requireWorking(reader, session));
        Statements.super.apply(session);
        acknowledged = true;
    }

    @Override
    public Optional<Effect> readBack(Session session) {
        Optional<Located> live = Located.at(site.name(), session);
        Optional<Located> aside = Located.at(site.aside(), session);
        if (isOutgoing(live) || !incoming.is(live) || !outgoing.is(aside)) {
            return Optional.empty();
        }
        String markAfter = fresh.carried() == null ? markBefore : Rows.mark(site.aside(), fresh.live(), session);
        boolean late = !markAfter.equals(markBefore);
        Failure shortfall = !outgoing.isQuiet(aside.orElseThrow())
                ? Statements.stillActive(site.aside())
                : late ? lateWrites(Rows.onlyGrew(markBefore, markAfter)) : lacksTtls(live.orElseThrow(), incoming);
        if (shortfall == null && !acknowledged && !dictionaries.isEmpty()) {
            shortfall = new Failure(Amounts.some(dictionaries) + " may not have been reloaded.", "Reload it by hand.");
        }
        var facts = new HashMap<>(Map.of(
                "mark",
                Rows.mark(site.name(), live.orElseThrow().definition(), session),
                "late_rows",
                !late ? "none" : Rows.onlyGrew(markBefore, markAfter) ? "inserted" : "changed"));
        // In a Replicated database the server has chosen it.
        Optional.ofNullable(live.orElseThrow().definition().uuid())
                .ifPresent(uuid -> facts.put("incoming/uuid", uuid.toString()));
        return Optional.of(new Effect(facts, shortfall));
    }

    /** What reaches the outgoing table after this is late. */
    void watchFromNow(Session session) {
        markBefore = Rows.mark(site.name(), fresh.live(), session);
    }

    static @Nullable Failure lacksTtls(Located table, Inert wanted) {
        Inert actual = Inert.of(table.name(), table.definition());
        return (wanted.ttl().isEmpty() || !actual.ttl().isEmpty())
                        && actual.columnTtls()
                                .keySet()
                                .containsAll(wanted.columnTtls().keySet())
                ? null
                : new Failure(
                        table.name() + " is back without its TTL.", "The journal has the statement that adds it.");
    }

    private Failure lateWrites(boolean onlyInserts) {
        return onlyInserts
                ? new Failure(
                        "Rows reached the old " + site.name() + " during the work. They are in " + site.aside()
                                + ", and may be missing from the restored table.",
                        "Carry them over (steward recover), or undo the restore.")
                : new Failure(
                        "Rows of the old " + site.name() + " were changed or deleted during the work. That shows in "
                                + site.aside() + ", and may not in the restored table.",
                        "Undo the restore, pause the writers, and restore again.");
    }

    private boolean isOutgoing(Optional<Located> found) {
        return found.filter(table -> table.definition().equals(fresh.live())).isPresent();
    }

    /** Only a query that works on the live table and not on the new one counts against it. */
    private void requireWorking(LiveObject reader, Session session) {
        Definition moved = new References(ObjectId.of(reader.name()), reader.definition(), ObjectId::isTable)
                .renamed(id -> id.equals(ObjectId.of(site.name())) ? ObjectId.of(site.aside()) : id);
        Optional<ServerFailure> broken = faultOf(moved, session);
        if (broken.isPresent() && faultOf(reader.definition(), session).isEmpty()) {
            throw new Failure(
                    reader.name() + " would not work with the restored " + site.name() + ", so the live one stays.",
                    "Restore that too, or accept it (--accept-loss).",
                    broken.orElseThrow().detail());
        }
    }

    private static Optional<ServerFailure> faultOf(Definition view, Session session) {
        String query = Anatomy.of(view).clause("AS");
        try {
            if (!query.isEmpty()) {
                session.list(Sql.of("DESCRIBE (?)", Sql.foreign(query)), row -> true);
            }
            return Optional.empty();
        } catch (ServerFailure failure) {
            return Optional.of(failure);
        }
    }
}
