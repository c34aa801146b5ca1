package dev.steward.ui.backups;

import dev.steward.archive.Backup;
import dev.steward.archive.BackupInfo;
import dev.steward.backup.BackupResult;
import dev.steward.journal.Note;
import dev.steward.text.Words;
import dev.steward.ui.model.Messages;
import java.util.ArrayList;
import java.util.List;

/** The facts and warnings that are shown above a backup's objects. */
final class BackupHeading {
    private BackupHeading() {}

    /** The encryption is known only after the backup has been opened. */
    static String factsOf(BackupInfo backup, String encryption) {
        BackupInfo.Origin origin = backup.origin();
        String writer =
                backup.isStewards() ? Messages.of("contents.bySteward") : Messages.of("contents.by", backup.tool());
        return Words.listed(
                backup.started(),
                origin.serverVersion().isEmpty() ? "" : Messages.of("contents.clickhouse", origin.serverVersion()),
                origin.writer().isEmpty() ? "" : writer,
                backup.traits().layout(),
                encryption);
    }

    /** What a DBA must know before relying on it. */
    static List<Note> warningsOn(Backup backup) {
        var warnings = new ArrayList<String>();
        BackupInfo info = backup.info();
        if (!info.isComplete()) {
            warnings.add(Messages.of(
                            "contents.thisBackupIsAnd", info.state().toString().replace('_', ' '), info.error())
                    .strip());
        }
        backup.gaps().stream()
                .filter(gap -> !gap.equals(BackupResult.NOT_HELD))
                .limit(2)
                .forEach(warnings::add);
        return warnings.stream().map(Note::warning).toList();
    }
}
