package dev.steward.restore.compare;

import static java.util.stream.Collectors.toMap;

import dev.steward.archive.Backup;
import dev.steward.archive.SavedRows;
import dev.steward.archive.TableEntry;
import dev.steward.clickhouse.Session;
import dev.steward.journal.facts.LoadMode;
import dev.steward.rows.Partition;
import dev.steward.rows.RowChecksum;
import dev.steward.rows.Rows;
import dev.steward.rows.SavedPartition;
import dev.steward.schema.Definition;
import dev.steward.schema.ParsedDefinition;
import dev.steward.schema.Ttls;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.sql.Token;
import dev.steward.sql.Tokenizer;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Whether a live table has the rows of a backup and no others. Where that cannot be proved, the answer is no. */
final class SameRows {
    private SameRows() {}

    /** @param savedBy when the backup ended, if it is of this very table and {@link #partsTellAll} */
    static boolean areIn(
            TableName holder, RowLoad load, @Nullable Instant savedBy, LiveRows liveRows, Session session) {
        boolean whole = load.mode() == LoadMode.WHOLE;
        Map<String, String> saved =
                load.slices().stream().collect(toMap(SavedPartition::partition, SavedPartition::partsSignature));
        if (savedBy != null && !saved.containsValue("") && !Ttls.anyIn(load.storage())) {
            List<Partition> live = liveRows.partitions(holder).orElse(List.of()).stream()
                    .filter(partition -> whole || saved.containsKey(partition.id()))
                    .toList();
            if (haveSignatures(live, saved, (partition, signature) -> partition.matchesSignature(signature, savedBy))) {
                return true;
            }
        }
        if (!canBeFingerprinted(load.storage(), load.source().hashed(), load.slices())) {
            return false;
        }
        Definition table = load.storage();
        Optional<RowChecksum> known = whole ? liveRows.checksumIfSmall(holder) : Optional.empty();
        Sql filter = Partition.filterOf(whole ? List.of() : load.partitions());
        return known.map(live -> match(load.slices(), table, live::rows, live::fingerprint))
                .orElseGet(() -> haveFingerprintOf(load.slices(), holder, table, filter, session));
    }

    /**
     * Whether equal parts prove equal rows. A part that lacks a column shows the column's default, so that must be the same
     * as at the backup, and a constant. The backup's checksum leaves out the columns whose defaults were computed on reading.
     */
    static boolean partsTellAll(Backup backup, TableEntry table, Definition live) {
        Definition saved = backup.storageOf(table);
        Map<String, ParsedDefinition.Column> now = Rows.columnsOf(live);
        Optional<List<String>> hashed = backup.savedRowsOf(table.name()).map(SavedRows::hashed);
        return Rows.columnsOf(saved).entrySet().stream()
                .filter(column -> column.getValue().stored())
                .allMatch(column -> {
                    String expression = column.getValue().expression();
                    ParsedDefinition.Column present = now.get(column.getKey());
                    return present != null
                            && present.expression().equals(expression)
                            && (hashed.map(all -> all.contains(column.getKey())).orElse(true)
                                    || Tokenizer.significant(expression).stream()
                                            .noneMatch(Token::isName));
                });
    }

    static boolean haveSignatures(
            List<Partition> live, Map<String, String> signatures, BiPredicate<Partition, String> alike) {
        return live.size() == signatures.size()
                && live.stream()
                        .allMatch(partition -> alike.test(partition, signatures.getOrDefault(partition.id(), "")));
    }

    /** A fingerprint that leaves a column out would not show a change to it. */
    static boolean canBeFingerprinted(Definition table, List<String> hashed, List<SavedPartition> slices) {
        return SavedPartition.fingerprintOf(slices).isPresent() && hashed.equals(Rows.storedColumns(table));
    }

    static boolean haveFingerprintOf(
            List<SavedPartition> slices, TableName holder, Definition table, Sql filter, Session session) {
        Function<List<String>, RowChecksum> checksum =
                columns -> RowChecksum.of(holder, table, columns, filter, session);
        return match(
                slices,
                table,
                () -> checksum.apply(List.of()).rows(),
                () -> checksum.apply(Rows.storedColumns(table)).fingerprint());
    }

    /** The rows are counted first, which is much cheaper. */
    private static boolean match(
            List<SavedPartition> slices, Definition table, LongSupplier rows, LongSupplier fingerprint) {
        return (Rows.areThinnedByMerges(table) || rows.getAsLong() == SavedPartition.rowsIn(slices))
                && fingerprint.getAsLong()
                        == SavedPartition.fingerprintOf(slices).orElseThrow();
    }
}
