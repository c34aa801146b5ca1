package dev.steward.ui.backups;

import dev.steward.archive.Backup;
import dev.steward.archive.BackupInfo;
import dev.steward.archive.TableData;
import dev.steward.backup.BackupResult;
import dev.steward.journal.Note;
import dev.steward.schema.ObjectId;
import dev.steward.text.Words;
import dev.steward.ui.model.Messages;
import java.util.ArrayList;
import java.util.List;

/** The facts and warnings that are shown above a backup's objects. */
final class BackupHeading {
    private static final int MOST_SHOWN = 3;

    private BackupHeading() {}

    /** The facts that are known only after the backup has been opened. */
    static String factsInside(Backup backup) {
        int shards = backup.shards().size();
        // A line must not break between "not" and "encrypted".
        return Words.listed(
                backup.encryption().toString().replace("not ", "not\u00a0"),
                shards > 1 ? Messages.count("noun.shard", shards) : "");
    }

    static String factsOf(BackupInfo backup, String inside) {
        BackupInfo.Origin origin = backup.origin();
        String writer =
                backup.isStewards() ? Messages.of("contents.bySteward") : Messages.of("contents.by", backup.tool());
        return Words.listed(
                backup.started(),
                origin.serverVersion().isEmpty() ? "" : Messages.of("contents.clickhouse", origin.serverVersion()),
                origin.writer().isEmpty() ? "" : writer,
                backup.traits().layout(),
                inside);
    }

    /** What a DBA must know before relying on the backup. It may read the storage. */
    static List<Note> warningsOn(Backup backup) {
        var warnings = new ArrayList<String>();
        BackupInfo info = backup.info();
        if (!info.isComplete()) {
            warnings.add(Messages.of(
                            "contents.thisBackupIsAnd", info.state().toString().replace('_', ' '), info.error())
                    .strip());
        }
        backup.objects().stream()
                .filter(ObjectId::isTable)
                .flatMap(id ->
                        TableData.DataParts.unreadableAmong(
                                backup.dataOf(id.table()).parts(), id.table())
                                .stream())
                .forEach(warnings::add);
        backup.gaps().stream()
                .filter(gap -> !gap.startsWith(BackupResult.OF_ONE_SERVER))
                .forEach(warnings::add);
        if (warnings.size() > MOST_SHOWN) {
            List<String> hidden = warnings.subList(MOST_SHOWN - 1, warnings.size());
            String rest = Messages.of("contents.moreWarnings", hidden.size());
            hidden.clear();
            warnings.add(rest);
        }
        return warnings.stream().map(Note::warning).toList();
    }
}
