package dev.steward.extract;

import dev.steward.archive.Backup;
import dev.steward.archive.DataPart;
import dev.steward.clickhouse.ServerFailure;
import dev.steward.clickhouse.Session;
import dev.steward.failure.Failure;
import dev.steward.job.Job;
import dev.steward.job.Parallel;
import dev.steward.rows.LosslessSettings;
import dev.steward.rows.PendingMutation;
import dev.steward.rows.RowChecksum;
import dev.steward.rows.Rows;
import dev.steward.schema.Definition;
import dev.steward.schema.ParsedDefinition;
import dev.steward.schema.ReplaySettings;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.storage.LocalFiles;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * A part that has become a table in the scratch engine.
 *
 * @param definition of the table whose rows it holds
 * @param defaults the columns that take some of their values from a DEFAULT
 */
record AttachedPart(DataPart part, TableName table, Definition definition, PartColumns columns, PartDefaults defaults) {

    /** @param owner the table that the backup has the part for */
    static AttachedPart of(
            DataPart part, Backup backup, TableName owner, boolean acceptsLoss, ScratchEngine scratch, Job job) {
        Definition definition = backup.definitionOf(owner);
        Path unpacked = scratch.newFile();
        Job unpacking = job.subJob(progress -> {
            if (progress.activity().isEmpty()) {
                job.advance(0);
            } else {
                job.describe(progress.activity());
            }
        });
        // The engine starts while the first part arrives.
        Parallel.forEach(
                List.<Runnable>of(() -> part.unpackInto(unpacked, unpacking), () -> scratch.session(job)),
                2,
                job,
                Runnable::run);
        Session local = LosslessSettings.readingInOrder(scratch.session(job));
        var columns = new PartColumns(unpacked, part.pending());
        var attached = new AttachedPart(
                part, ScratchEngine.newTable(), definition, columns, new PartDefaults(definition, columns, local));
        if (!acceptsLoss) {
            attached.columns.requireNoRename(part.name(), owner, definition);
        }
        String fault;
        try {
            fault = definition.isMergeTree()
                    ? attached.attachPart(unpacked, local)
                    : definition.engine().equals("Memory")
                            ? attached.insertBlocks(unpacked, scratch, local)
                            : attached.attachLog(unpacked, local);
        } catch (ServerFailure failure) {
            if (failure.kind() != ServerFailure.Kind.REJECTED) {
                throw failure;
            }
            fault = failure.detail();
        }
        if (!fault.isEmpty()) {
            throw new Failure(
                    "Part " + part.name() + " of " + owner + " in backup " + backup.name()
                            + " is damaged, or is of a kind that the embedded engine cannot read.",
                    "Use another backup, or leave its partition out.",
                    fault);
        }
        return attached;
    }

    /** A FROM expression that gives the stored columns under the names that the definition has. */
    Sql rows() {
        List<String> stored = Rows.storedColumns(definition);
        if (stored.stream().allMatch(column -> columns.nameOf(column).equals(column))) {
            return Sql.of("?", table);
        }
        // In two steps, because two columns may have exchanged their names.
        var numbered = new ArrayList<Sql>();
        var named = new ArrayList<Sql>();
        for (String column : stored) {
            Sql number = Sql.name("_steward_" + named.size());
            numbered.add(Sql.of("? AS ?", Sql.name(columns.nameOf(column)), number));
            named.add(Sql.of("? AS ?", number, Sql.name(column)));
        }
        return Sql.of("(SELECT ? FROM (SELECT ? FROM ?))", Sql.join(", ", named), Sql.join(", ", numbered), table);
    }

    /** The same, with the IDs of the mutations that have yet to reach the rows, if there are any. */
    Sql rowsMarked(List<String> ids) {
        return ids.isEmpty()
                ? rows()
                : Sql.of("(SELECT *, [?] AS ? FROM ?)", Sql.join(", ", ids), Sql.name(PendingMutation.COLUMN), rows());
    }

    /** The target fills a column that was added after the part was written, because only the target has what the default refers to. */
    List<String> columnsToSend() {
        List<String> computed = Rows.columnsWhere(definition, ParsedDefinition.Column::computed);
        return Rows.storedColumns(definition).stream()
                .filter(name -> columns.holds(name) || !computed.contains(name))
                .toList();
    }

    /** The fingerprint does not depend on the names of the columns. */
    RowChecksum checksum(List<String> hashed, Session local) {
        return RowChecksum.of(
                table, bare(), hashed.stream().map(columns::nameOf).toList(), Sql.of(""), local);
    }

    /** The server checks the part's files against their checksums, which the backup may not cover. That check fails without the projections, so a part that had projections is checked only block by block, as it is read. */
    private String attachPart(Path unpacked, Session local) {
        LocalFiles.move(unpacked, create(bare(), local).resolve("detached").resolve(part.name()));
        local.patiently().execute(Sql.of("ALTER TABLE ? ATTACH PART ?", table, part.name()));
        return part.hasProjections() ? "" : check(local);
    }

    /**
     * A Memory table is saved as its blocks, each with the columns that the table had at the insert. As in the live table, a column
     * that a block lacks has the default of its type, and one of an older type is converted.
     */
    private String insertBlocks(Path unpacked, ScratchEngine scratch, Session local) {
        Path blocks = unpacked.resolve(DataPart.MEMORY_BLOCKS);
        String types = BareTable.columnsOf(definition);
        create(definition.withBody(" (" + types + ") ENGINE = StripeLog"), local);
        ReplaySettings.applyTo(local)
                .patiently()
                .preferring(Map.of(
                        "input_format_skip_unknown_fields", "1", "input_format_native_allow_types_conversion", "1"))
                .execute(Sql.of("INSERT INTO ? SELECT * FROM ?", table, scratch.reading(blocks, "Native", types)));
        LocalFiles.deleteTree(unpacked);
        return "";
    }

    private String attachLog(Path unpacked, Session local) {
        Path data = create(
                definition.withBody(" (" + BareTable.columnsOf(definition) + ") ENGINE = " + definition.engine()),
                local);
        local.execute(Sql.of("DETACH TABLE ? SYNC", table));
        LocalFiles.deleteTree(data);
        LocalFiles.move(unpacked, data);
        ReplaySettings.applyTo(local).execute(Sql.of("ATTACH TABLE ?", table));
        return check(local);
    }

    private Definition bare() {
        return BareTable.of(definition, columns::nameOf, defaults.computable());
    }

    /** Returns the table's folder. */
    private Path create(Definition bare, Session local) {
        ReplaySettings.applyTo(local).execute(bare.create(Sql.of("?", table), null));
        String query = "SELECT data_paths[1] AS path FROM system.tables WHERE database = ? AND name = ?";
        return Path.of(
                local.strings(Sql.of(query, table.database(), table.table())).get(0));
    }

    private String check(Session local) {
        List<String> messages = local.patiently()
                .preferring(Map.of("check_query_single_value_result", "0"))
                .ask(Sql.of("CHECK TABLE ?", table), row -> row.number("is_passed") == 1 ? "" : row.string("message"));
        return String.join("\n", messages).strip();
    }
}
