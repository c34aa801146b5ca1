package dev.steward.ui.backups;

import static java.util.Objects.requireNonNull;

import dev.steward.backup.BackupItem;
import dev.steward.backup.BackupRequest.Permission;
import dev.steward.backup.Selection;
import dev.steward.backup.repository.RepositoryConfig;
import dev.steward.protect.schedule.ScheduledBackup;
import dev.steward.schema.ObjectId;
import dev.steward.ui.cluster.ClusterForm;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the form of a new backup holds.
 *
 * @param ticked null for everything
 * @param withRows null until the user has seen the sizes
 */
record BackupForm(
        RepositoryConfig config,
        String name,
        @Nullable Set<ObjectId> ticked,
        @Nullable Set<ObjectId> withRows,
        boolean globals,
        Set<Permission> permissions,
        boolean incremental,
        ClusterForm.Typed cluster) {
    static BackupForm fresh(RepositoryConfig config, boolean incremental) {
        return new BackupForm(config, "", null, null, true, Set.of(), incremental, ClusterForm.Typed.NOTHING);
    }

    static BackupForm of(RepositoryConfig config, Set<ObjectId> tables, @Nullable Set<ObjectId> withRows) {
        return new BackupForm(config, "", tables, withRows, false, Set.of(), false, ClusterForm.Typed.NOTHING);
    }

    /** Without its ticks, which can be worked out only once the server's objects are known. */
    static BackupForm of(RepositoryConfig config, ScheduledBackup earlier) {
        return new BackupForm(
                config,
                "",
                null,
                null,
                earlier.selection().globals(),
                earlier.permissions(),
                earlier.incremental(),
                ClusterForm.Typed.of(earlier.cluster()));
    }

    BackupForm allowingIncomplete() {
        var more = EnumSet.of(Permission.INCOMPLETE);
        more.addAll(permissions);
        return new BackupForm(config, name, ticked, withRows, globals, more, incremental, cluster);
    }

    BackupForm askingForAddressOf(String shard) {
        return new BackupForm(
                config, name, ticked, withRows, globals, permissions, incremental, cluster.askingFor(shard));
    }

    Selection selectionAmong(List<BackupItem> all) {
        return Ticks.selectionOf(requireNonNull(ticked), all, globals);
    }
}
