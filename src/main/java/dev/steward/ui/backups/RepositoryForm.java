package dev.steward.ui.backups;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.steward.backup.repository.RepositoryConfig;
import dev.steward.backup.repository.SavedRepositories.Named;
import dev.steward.backup.repository.SftpLogin;
import dev.steward.failure.BadInput;
import dev.steward.profile.Secret;
import dev.steward.storage.S3Settings;
import dev.steward.ui.model.Messages;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Supplier;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ReadOnlyBooleanProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import org.jspecify.annotations.Nullable;

/** The fields that say where a repository is and how it is opened. */
public final class RepositoryForm {
    public enum Field {
        NAME,
        LOCATION,
        CONFIG,
        ENDPOINT,
        REGION,
        PROFILE,
        ACCESS_KEY,
        SECRET_KEY,
        SSH_KEY,
        SSH_SECRET,
        KEY_FILE,
        KEY,
        CHUNK_SIZE
    }

    private final Map<Field, StringProperty> fields = new EnumMap<>(Field.class);
    private final BooleanProperty pathStyle = new SimpleBooleanProperty();
    private @Nullable Boolean chosenStyle;

    RepositoryForm(Named start) {
        RepositoryConfig config = start.place();
        S3Settings s3 = config.s3();
        for (Field field : Field.values()) {
            field(field)
                    .set(
                            switch (field) {
                                case NAME -> start.name();
                                case LOCATION -> config.location();
                                case CONFIG -> Objects.toString(config.chBackupConfig(), "");
                                case ENDPOINT -> s3.endpoint();
                                case REGION -> s3.region();
                                case PROFILE -> s3.profile();
                                case ACCESS_KEY -> s3.accessKeyId();
                                case SECRET_KEY -> s3.secretKey().reveal();
                                case SSH_KEY -> Objects.toString(config.sftp().key(), "");
                                case SSH_SECRET -> config.sftp().secret().reveal();
                                case KEY_FILE -> Objects.toString(config.keyFile(), "");
                                case KEY -> config.key().reveal();
                                case CHUNK_SIZE -> config.chunkSize() == 0 ? "" : String.valueOf(config.chunkSize());
                            });
        }
        chosenStyle = s3.pathStyle();
        pathStyle.set(requireNonNullElse(chosenStyle, !s3.endpoint().isEmpty()));
        field(Field.ENDPOINT)
                .addListener((property, old, endpoint) ->
                        pathStyle.set(requireNonNullElse(chosenStyle, !endpoint.isBlank())));
    }

    public StringProperty field(Field field) {
        return fields.computeIfAbsent(field, absent -> new SimpleStringProperty(""));
    }

    public ReadOnlyBooleanProperty pathStyleProperty() {
        return pathStyle;
    }

    public void choosePathStyle(boolean chosen) {
        chosenStyle = chosen;
        pathStyle.set(chosen);
    }

    /** Takes the fields as they stand. A mistake in them is thrown by the supplier, so that the dialog shows the mistake. */
    Supplier<RepositoryConfig> config() {
        var values = new EnumMap<Field, String>(Field.class);
        fields.forEach((field, value) -> values.put(field, value.get()));
        Boolean style = chosenStyle;
        return () -> configOf(field -> requireNonNull(values.get(field)), style);
    }

    private static RepositoryConfig configOf(Function<Field, String> typed, @Nullable Boolean pathStyle) {
        Function<Field, String> text = typed.andThen(String::strip);
        String chunkSize = text.apply(Field.CHUNK_SIZE);
        if (!chunkSize.matches("\\d{0,12}")) {
            throw new BadInput(Messages.of("place.chunkSizeIsNot"), Messages.of("place.writePlainWholeNumber"));
        }
        var s3 = new S3Settings(
                text.apply(Field.ENDPOINT),
                text.apply(Field.REGION),
                pathStyle,
                text.apply(Field.PROFILE),
                text.apply(Field.ACCESS_KEY),
                new Secret(text.apply(Field.SECRET_KEY)));
        return new RepositoryConfig(
                        text.apply(Field.LOCATION),
                        s3,
                        new Secret(typed.apply(Field.KEY)),
                        pathOf(text.apply(Field.KEY_FILE)),
                        chunkSize.isEmpty() ? 0 : Long.parseLong(chunkSize),
                        pathOf(text.apply(Field.CONFIG)))
                .with(new SftpLogin(pathOf(text.apply(Field.SSH_KEY)), new Secret(typed.apply(Field.SSH_SECRET))));
    }

    private static @Nullable Path pathOf(String text) {
        return text.isEmpty() ? null : RepositoryConfig.pathOf(text).toAbsolutePath();
    }
}
