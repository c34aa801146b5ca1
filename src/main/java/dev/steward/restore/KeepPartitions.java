package dev.steward.restore;

import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.steward.clickhouse.Session;
import dev.steward.failure.Failure;
import dev.steward.failure.Refusal;
import dev.steward.journal.Effect;
import dev.steward.journal.Step;
import dev.steward.json.JsonWriter;
import dev.steward.rows.PartName;
import dev.steward.rows.Partition;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Links the partitions that are not being restored into the table that is to replace the live one. No row is copied. */
final class KeepPartitions implements Step {
    static final String KIND = "keep-partitions";

    private final Site site;
    private final List<String> restored;
    private final List<Partition> planned;
    private final Swap swap;
    private volatile boolean acknowledged;

    KeepPartitions(Site site, List<String> restored, Swap swap, Session session) {
        this.site = site;
        this.restored = restored;
        this.swap = swap;
        planned = partitionsOf(site.name(), session);
    }

    @Override
    public String kind() {
        return KIND;
    }

    @Override
    public String description() {
        return "Keep the other partitions of " + site.name();
    }

    @Override
    public Sql sql() {
        return attaching(planned);
    }

    @Override
    public ObjectNode undoFacts() {
        return JsonWriter.object();
    }

    @Override
    public void check(Session session) {
        session.requireGrant(Sql.of("ALTER DELETE, INSERT ON ?", site.aside()));
        requireAsPlanned(partitionsOf(site.name(), session), session);
    }

    /** Until now the other partitions may be written to. From here to the swap, a write is noticed there. */
    @Override
    public void apply(Session session) {
        if (!partitionsOf(site.aside(), session).stream().map(Partition::id).allMatch(restored::contains)) {
            throw new Failure(
                    "On this server the backup's rows fall into other partitions of " + site.name()
                            + ", perhaps because of its time zone.",
                    "Restore them under another name.");
        }
        swap.watchFromNow(session);
        List<Partition> live = partitionsOf(site.name(), session);
        requireAsPlanned(live, session);
        if (live.stream().anyMatch(partition -> !restored.contains(partition.id()))) {
            session.patiently().execute(attaching(live));
        }
        acknowledged = true;
    }

    @Override
    public Optional<Effect> readBack(Session session) {
        Set<String> present =
                partitionsOf(site.aside(), session).stream().map(Partition::id).collect(toSet());
        return Optional.of(Effect.asPlanned())
                .filter(done -> acknowledged
                        && partitionsOf(site.name(), session).stream()
                                .map(Partition::id)
                                .filter(id -> !restored.contains(id)
                                        && planned.stream()
                                                .anyMatch(known -> known.id().equals(id)))
                                .allMatch(present::contains));
    }

    /** A mutation that has not reached a part yet would never reach its link. */
    private void requireAsPlanned(List<Partition> live, Session session) {
        if (!lastBlocksIn(live).equals(lastBlocksIn(planned))) {
            throw Statements.stale(site.name());
        }
        if (session.first(
                        Sql.of(
                                "SELECT 1 FROM system.mutations WHERE database = ? AND table = ? AND NOT is_done",
                                site.name().database(),
                                site.name().table()),
                        row -> true)
                .isPresent()) {
            throw new Refusal("A mutation of " + site.name() + " is under way.", "Wait until it is done, or kill it.");
        }
    }

    private Map<String, Long> lastBlocksIn(List<Partition> partitions) {
        return partitions.stream()
                .filter(partition -> restored.contains(partition.id()))
                .collect(toMap(
                        Partition::id,
                        partition -> partition.parts().stream()
                                .map(PartName::parse)
                                .flatMap(Optional::stream)
                                .mapToLong(PartName::lastBlock)
                                .max()
                                .orElse(0)));
    }

    private Sql attaching(List<Partition> live) {
        List<Sql> commands = live.stream()
                .filter(partition -> !restored.contains(partition.id()))
                .map(partition -> Sql.of("ATTACH PARTITION ID ? FROM ?", partition.id(), site.name()))
                .toList();
        return commands.isEmpty() ? Sql.of("") : Sql.of("ALTER TABLE ?\n?", site.aside(), Sql.join(",\n", commands));
    }

    private static List<Partition> partitionsOf(TableName table, Session session) {
        return Partition.allOf(table, session)
                .orElseThrow(() -> new Refusal(
                        "This user may not see the partitions of " + table + ".",
                        "That takes: GRANT SELECT ON system.parts"));
    }
}
