package dev.steward.journal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.steward.journal.facts.AccountFacts;
import dev.steward.journal.facts.CdcFacts;
import dev.steward.journal.facts.DeletionFacts;
import dev.steward.journal.facts.LoadMode;
import dev.steward.journal.facts.ObjectFacts;
import dev.steward.journal.facts.PreparationFacts;
import dev.steward.journal.facts.ReplacementFacts;
import dev.steward.journal.facts.RowFacts;
import dev.steward.journal.facts.ServerSideFacts;
import dev.steward.journal.facts.StepFacts;
import dev.steward.json.JsonReader;
import dev.steward.json.JsonWriter;
import dev.steward.schema.ObjectKind;
import dev.steward.sql.OnCluster;
import dev.steward.table.DeactivationState;
import dev.steward.table.SwapNames;
import dev.steward.testing.Samples;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class StepKindsTest {
    private static final String NAMES =
            "'database': 'd', 'table': 't', 'aside': '_aside_t_20260101T000000_0a1b', 'cluster': ''";
    private static final SwapNames SWAPPED =
            new SwapNames("d", "t", "d", "_aside_t_20260101T000000_0a1b", OnCluster.NONE);
    private static final UUID OLD = new UUID(1, 1);
    private static final UUID WORK = UUID.nameUUIDFromBytes(SWAPPED.asideTable().getBytes(UTF_8));

    @ParameterizedTest
    @MethodSource("kinds")
    void everyKindIsReadAsItWasWritten(Class<?> kind) throws Exception {
        var step = new StepRecord(
                (StepFacts) sample(kind, "facts"), "Do it", "SELECT 1", StepRecord.Status.DIFFERS, true, "Mind this.");
        var entry = new JournalEntry(
                "id",
                "title",
                Instant.EPOCH,
                new JournalEntry.Origin("s", "a", "u", "l", 7),
                List.of(step),
                JournalEntry.Status.FAILED,
                "why",
                "other",
                List.of("earlier"));

        assertThat(EntryJson.read(JsonReader.read(JsonWriter.indented(EntryJson.write(entry)))))
                .isEqualTo(entry);
    }

    @ParameterizedTest
    @MethodSource("released")
    void aReleasedStepIsMigrated(String kind, String undo, StepFacts expected) {
        assertThat(ofFormat1(kind, undo).facts()).isEqualTo(expected);
    }

    @Test
    void aReleasedStepKeepsWhetherItHadBegunAndItsRemark() {
        assertThat(ofFormat1("try-query", "'begun': true, 'remark': 'Mind this.'"))
                .returns(true, StepRecord::hasBegun)
                .returns("Mind this.", StepRecord::remark);
    }

    static Stream<Class<? extends StepFacts>> kinds() {
        return EntryJson.KINDS.values().stream();
    }

    /** The kinds whose fields have changed, and those whose values were written as text. */
    static Stream<Arguments> released() {
        var outgoing = new DeactivationState(OLD, "at + 1", Map.of("c", "UInt8 TTL at"), "");
        String sides = ", 'outgoing': {'uuid': '" + OLD
                + "', 'detached': false, 'ttl': 'at + 1', 'column_ttls': {'c': 'UInt8 TTL at'}}, 'incoming': {'uuid': null}";
        Function<ReplacementFacts.LiveRows, ReplacementFacts> swap = rows -> new ReplacementFacts(
                SWAPPED, WORK, "t", outgoing, DeactivationState.known(null), rows, List.of(), false, "", null);
        return Stream.of(
                Arguments.of(
                        "swap",
                        NAMES + sides + ", 'carried': [], 'late_rows': 'none', 'mark': '3/0'",
                        new RowFacts.Swap(swap.apply(ReplacementFacts.LiveRows.NONE), RowFacts.LateRows.NONE, "3/0")),
                Arguments.of(
                        "swap",
                        NAMES + sides + ", 'carried': ['n'], 'late_rows': 'inserted'",
                        new RowFacts.Swap(swap.apply(ReplacementFacts.LiveRows.KEPT), RowFacts.LateRows.STRANDED, "")),
                Arguments.of("set-aside", NAMES + sides, new ObjectFacts.SetAside(SWAPPED, outgoing)),
                Arguments.of("quieten", NAMES, new PreparationFacts.DeactivateTable(SWAPPED)),
                Arguments.of("keep-partitions", "", new PreparationFacts.KeepPartitions()),
                Arguments.of(
                        "move-rows",
                        NAMES + ", 'uuid': null, 'appending': true",
                        new RowFacts.MoveRows(SWAPPED, null, true, WORK, List.of(), "")),
                Arguments.of(
                        "load-rows",
                        NAMES + sides + ", 'source': 'x', 'mode': 'append', 'rows': '5', 'ledger': '" + OLD + "'",
                        new PreparationFacts.LoadRows(
                                SWAPPED, "x", LoadMode.APPEND, OLD, DeactivationState.known(null), 5L)),
                Arguments.of(
                        "purge",
                        "'database': 'd', 'table': 't', 'uuid': 'null'",
                        new DeletionFacts.Purge("d", "t", null)),
                Arguments.of(
                        "replace-global",
                        "'object': 'FUNCTION', 'name': 'f', 'before': ' AS x -> x'",
                        new ObjectFacts.ReplaceGlobal(ObjectKind.FUNCTION, "f", " AS x -> x", "", OnCluster.NONE)),
                Arguments.of(
                        "drop-global",
                        "'object': 'FUNCTION', 'name': 'f', 'before': null",
                        new DeletionFacts.DropGlobal(ObjectKind.FUNCTION, "f")),
                Arguments.of(
                        "server-restore",
                        "'operation': 'o'",
                        new ServerSideFacts.Restore("o", OnCluster.NONE, null, "", List.of(), false)),
                Arguments.of(
                        "server-restore",
                        NAMES + ", 'known_by_name': true, 'operation': 'o'",
                        new ServerSideFacts.Restore(
                                "o",
                                OnCluster.NONE,
                                new ServerSideFacts.StagedTable(SWAPPED, WORK, "", false),
                                "",
                                List.of(),
                                false)),
                Arguments.of(
                        "merge-partition",
                        "'partition': 'all', 'before': 9, 'after': '0'",
                        new CdcFacts.MergePartition("all", 9, 0L)),
                Arguments.of(
                        "create-current-rows",
                        "'name': 'd.v', 'uuid': '', 'cluster': ''",
                        new CdcFacts.CreateCurrentRows("d.v", null, OnCluster.NONE, "")),
                Arguments.of(
                        "remove-current-rows",
                        "'database': 'd', 'table': 'v', 'cluster': ''",
                        new CdcFacts.RemoveCurrentRows(
                                new SwapNames("d", "v", "", "", OnCluster.NONE), DeactivationState.known(null), null)),
                Arguments.of(
                        "create-grantee",
                        "'role': 'r', 'id': 'i', 'mark': 'm'",
                        new AccountFacts.Create("", "r", "i", "m")));
    }

    private static StepRecord ofFormat1(String kind, String undo) {
        String entry =
                "{'format': 1, 'id': 'i', 'title': 't', 'started_at': '2026-01-01T00:00:00Z', 'status': 'done', 'server_id': 's', 'steps': [{'kind': '"
                        + kind + "', 'status': 'done', 'undo': {" + undo + "}}]}";
        return EntryJson.read(Samples.json(entry.replace('\'', '"'))).steps().get(0);
    }

    /** A value in which no component has its default, and no two texts are alike. */
    private static Object sample(Type type, String path) throws ReflectiveOperationException {
        if (type instanceof ParameterizedType generic) {
            return generic.getRawType() == Map.class
                    ? Map.of("key", path)
                    : List.of(sample(generic.getActualTypeArguments()[0], path));
        }
        Class<?> plain = (Class<?>) type;
        if (plain.isRecord()) {
            var values = new ArrayList<Object>();
            for (RecordComponent component : plain.getRecordComponents()) {
                values.add(sample(component.getGenericType(), path + "." + component.getName()));
            }
            return plain.getConstructor(Stream.of(plain.getRecordComponents())
                            .map(RecordComponent::getType)
                            .toArray(Class<?>[]::new))
                    .newInstance(values.toArray());
        }
        return plain.isEnum()
                ? plain.getEnumConstants()[1]
                : Map.of(
                                String.class,
                                path,
                                UUID.class,
                                UUID.randomUUID(),
                                Instant.class,
                                Instant.EPOCH,
                                boolean.class,
                                true,
                                int.class,
                                2,
                                long.class,
                                3L,
                                Long.class,
                                4L)
                        .get(plain);
    }
}
