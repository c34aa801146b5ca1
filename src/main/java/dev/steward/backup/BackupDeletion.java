package dev.steward.backup;

import dev.steward.archive.BackupInfo;
import dev.steward.archive.Repository;
import dev.steward.job.Job;
import dev.steward.journal.Journal;
import dev.steward.journal.JournalEntry;
import dev.steward.journal.LocalOperation;
import dev.steward.journal.facts.DeletionFacts;
import dev.steward.text.Amounts;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Stream;

/** Backups that are to be deleted, as they were shown. It cannot be undone. */
public record BackupDeletion(Repository repository, List<BackupInfo> backups) {
    public BackupDeletion {
        backups.forEach(Repository::requireStewards);
    }

    /** The backups that a prune does not keep. */
    public static BackupDeletion of(Repository repository, List<Retention.Verdict> verdicts) {
        Stream<Retention.Verdict> going = verdicts.stream().filter(Retention.Verdict::goes);
        return new BackupDeletion(
                repository, going.map(Retention.Verdict::backup).toList());
    }

    public String title() {
        return "Delete "
                + (backups.size() == 1 ? "backup " + backups.get(0).name() : Amounts.count(backups.size(), "backup"));
    }

    public List<String> warnings() {
        return Stream.concat(
                        Stream.of("This cannot be undone."),
                        backups.stream()
                                .filter(backup -> backup.state() == BackupInfo.State.WRITING)
                                .map(backup -> backup.name() + " may still be running."))
                .toList();
    }

    /** Deletes the oldest backup first. */
    public JournalEntry apply(Journal journal, Job job) {
        var deletions = new LinkedHashMap<String, Runnable>();
        for (int index = backups.size() - 1; index >= 0; index--) {
            BackupInfo backup = backups.get(index);
            boolean last = index == 0;
            deletions.put("Delete backup " + backup.name(), () -> repository.delete(backup, last));
        }
        return new LocalOperation(title(), repository.location(), new DeletionFacts.DeleteBackup(), deletions)
                .run(journal, job);
    }
}
