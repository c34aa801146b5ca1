package dev.steward.restore;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.steward.clickhouse.Session;
import dev.steward.failure.Failure;
import dev.steward.journal.Effect;
import dev.steward.journal.Step;
import dev.steward.rows.Exact;
import dev.steward.rows.Partition;
import dev.steward.rows.Rows;
import dev.steward.schema.Definition;
import dev.steward.schema.InnerTables;
import dev.steward.schema.LiveObject;
import dev.steward.schema.LiveSchema;
import dev.steward.schema.ObjectKind;
import dev.steward.schema.TableEngine;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.text.Amounts;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * Moves the rows of a table that has been built and checked into a live table, or a view's inner table, and drops what is left.
 *
 * @param target its UUID is null where the database has yet to choose it
 */
record MoveRows(Site site, Definition storage, Definition target, List<String> partitions, boolean appending)
        implements Step {
    static final String KIND = "move-rows";

    @Override
    public String kind() {
        return KIND;
    }

    @Override
    public String description() {
        return (appending ? "Append the loaded rows to " : "Move the loaded rows into ") + site.name();
    }

    @Override
    public Sql sql() {
        return isInParts() && partitions.isEmpty()
                ? dropping()
                : Sql.join(";\n", List.of(moving(partitions, target), dropping()));
    }

    @Override
    public ObjectNode undoFacts() {
        return site.toJson().put("uuid", Objects.toString(target.uuid(), null)).put("appending", appending);
    }

    @Override
    public boolean isPointOfNoReturn() {
        return true;
    }

    @Override
    public Optional<String> displaces() {
        return Optional.of(site.name().table()).filter(name -> appending);
    }

    @Override
    public void check(Session session) {
        session.requireGrant(Sql.of("SELECT, ALTER DELETE, ALTER MOVE PARTITION, DROP TABLE ON ?", site.aside()));
        session.requireGrant(Sql.of("INSERT ON ?", site.name()));
        if (appending && live(session).isEmpty()) {
            throw Statements.stale(site.name());
        }
    }

    /** One statement for all partitions, so that the server finishes it even if Steward dies. */
    @Override
    public void apply(Session session) {
        Definition live = live(session).orElseThrow(() -> Statements.stale(site.name()));
        Session steady = Exact.writing(Exact.readingInOrder(session.uncancellable()));
        List<String> present = Partition.allOf(site.aside(), session)
                .map(all -> all.stream().map(Partition::id).toList())
                .orElse(partitions);
        if (!isInParts() || !present.isEmpty()) {
            steady.execute(moving(present, live));
        }
        long left = Rows.count(site.aside(), steady) - (isInParts() ? 0 : Rows.count(site.name(), steady));
        if (left > 0) {
            throw new Failure(
                    Amounts.count(left, "row") + " did not reach " + site.name() + ".",
                    "They are still in " + site.aside() + ".");
        }
        steady.execute(dropping());
    }

    @Override
    public Optional<Effect> readBack(Session session) {
        if (Located.at(site.aside(), session).isPresent()) {
            return Optional.of(new Effect(
                    Map.of(),
                    new Failure(
                            "Not all of the loaded rows may have reached " + site.name() + ".",
                            "Finish the work (steward recover); no row arrives twice.")));
        }
        return live(session).map(live -> new Effect(Rows.factsOf(site.name(), live, session), null));
    }

    private Optional<Definition> live(Session session) {
        return new LiveSchema(session)
                .object(site.name())
                .map(LiveObject::definition)
                .filter(live -> target.uuid() == null || target.uuid().equals(live.uuid()));
    }

    private boolean isInParts() {
        return TableEngine.of(storage).isMergeTree();
    }

    /** No materialized view fires for a partition that is moved. */
    private Sql moving(List<String> ids, Definition into) {
        TableName holder = into.kind() == ObjectKind.TABLE
                ? site.name()
                : new TableName(
                        site.name().database(), InnerTables.nameFor(site.name().table(), into.uuid()));
        Sql columns = Sql.names(Rows.storedColumns(storage));
        return isInParts()
                ? Sql.of(
                        "ALTER TABLE ?\n?",
                        site.aside(),
                        Sql.join(
                                ",\n",
                                ids.stream()
                                        .map(id -> Sql.of("MOVE PARTITION ID ? TO TABLE ?", id, holder))
                                        .toList()))
                : Sql.of("INSERT INTO ? (?)\nSELECT ? FROM ?", holder, columns, columns, site.aside());
    }

    private Sql dropping() {
        return Sql.of("DROP TABLE ?? SYNC", site.aside(), site.onCluster());
    }
}
