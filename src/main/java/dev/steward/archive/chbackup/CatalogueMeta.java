package dev.steward.archive.chbackup;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.steward.archive.BackupInfo;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The {@code meta} section of a catalogue, which describes the backup as a whole. Older versions of ch-backup keep the lists of functions and access entities here.
 *
 * @param version of ch-backup, or "steward" and Steward's version
 * @param dateFmt the older name of {@code timeFormat}
 * @param bytes the size of the data parts
 * @param encrypted null means true
 */
record CatalogueMeta(
        String name,
        String path,
        String version,
        String chVersion,
        String hostname,
        String timeFormat,
        String dateFmt,
        @Nullable String startTime,
        @Nullable String endTime,
        long bytes,
        long realBytes,
        String state,
        @Nullable String exception,
        boolean schemaOnly,
        @Nullable Boolean encrypted,
        @Nullable Object labels,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> userDefinedFunctions,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> namedCollections,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> workloadEntities,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> accessControl,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) Map<String, Catalogue.AccessName> accessControlMeta) {
    private static final Pattern CH_BACKUP_VERSION = Pattern.compile("(\\d{1,4})\\.(\\d{1,6})(\\..*)?");

    /** Version 2.680. */
    private static final long FIRST_WITH_TARBALLS = 2_000_680;

    /** The {@code steward} section: the {@link BackupInfo.Traits} for which ch-backup has no field. */
    record Steward(
            String layout,
            String scope,
            String keyId,
            boolean masked,
            String covers,
            boolean partial,
            boolean rows,
            @Nullable Long bytes,
            @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean incremental,
            @JsonInclude(JsonInclude.Include.NON_DEFAULT) long reusedBytes,
            @JsonInclude(JsonInclude.Include.NON_DEFAULT) int shards) {
        private static final Steward ABSENT = new Steward("", "", "", false, "", false, false, null, false, 0, 0);

        static Steward of(BackupInfo info) {
            BackupInfo.Traits traits = info.traits();
            return new Steward(
                    traits.layout(),
                    traits.selectionId(),
                    traits.keyId(),
                    traits.lacksCredentials(),
                    traits.covers(),
                    traits.lacksRows(),
                    !traits.schemaOnly(),
                    info.bytes(),
                    traits.incremental(),
                    traits.reusedBytes(),
                    traits.shards());
        }
    }

    /** To ch-backup, all of Steward's backups are schema-only, because they have no data parts. */
    static CatalogueMeta of(BackupInfo info, String rootName) {
        return new CatalogueMeta(
                info.name(),
                (rootName.isEmpty() ? "" : rootName + "/") + info.name(),
                info.origin().writer(),
                info.origin().serverVersion(),
                info.host(),
                CatalogueTime.DEFAULT_FORMAT,
                CatalogueTime.DEFAULT_FORMAT,
                CatalogueTime.write(info.startedAt()),
                CatalogueTime.write(info.endedAt()),
                0,
                0,
                info.state().toString(),
                info.error().isEmpty() ? null : info.error(),
                true,
                info.traits().encrypted(),
                Map.of(),
                List.of(),
                List.of(),
                List.of(),
                List.of(),
                Map.of());
    }

    /** The name is that of the backup's folder, which may have been renamed. */
    BackupInfo toInfo(String backupName, @Nullable Steward added) {
        Steward own = requireNonNullElse(added, Steward.ABSENT);
        String pattern =
                !timeFormat.isEmpty() ? timeFormat : !dateFmt.isEmpty() ? dateFmt : CatalogueTime.DEFAULT_FORMAT;
        BackupInfo.State known = Stream.of(BackupInfo.State.values())
                .filter(any ->
                        any != BackupInfo.State.UNREADABLE && any.toString().equals(state))
                .findFirst()
                .orElse(BackupInfo.State.UNKNOWN);
        return new BackupInfo(
                /* name= */ backupName,
                /* format= */ ChBackupFormat.NAME,
                known,
                CatalogueTime.read(requireNonNullElse(startTime, ""), pattern),
                CatalogueTime.read(requireNonNullElse(endTime, ""), pattern),
                new BackupInfo.Origin(hostname, chVersion, version),
                new BackupInfo.Traits(
                        schemaOnly && !own.rows(),
                        requireNonNullElse(encrypted, true),
                        own.layout().isEmpty() ? likelyLayout() : own.layout(),
                        own.scope(),
                        own.keyId(),
                        own.masked(),
                        own.covers(),
                        own.partial(),
                        own.incremental(),
                        own.reusedBytes(),
                        own.shards()),
                requireNonNullElse(own.bytes(), bytes),
                known == BackupInfo.State.UNKNOWN
                        ? "Steward does not know the state \"" + state + "\"."
                        : requireNonNullElse(exception, ""));
    }

    /** ch-backup does not record its layout, so this is a guess from its version. */
    private String likelyLayout() {
        Matcher number = CH_BACKUP_VERSION.matcher(version);
        if (!number.matches()) {
            return "";
        }
        return Long.parseLong(number.group(1)) * 1_000_000 + Long.parseLong(number.group(2)) >= FIRST_WITH_TARBALLS
                ? BackupPaths.TAR_LAYOUT
                : BackupPaths.LEGACY_LAYOUT;
    }
}
