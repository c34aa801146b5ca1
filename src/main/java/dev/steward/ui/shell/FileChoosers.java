package dev.steward.ui.shell;

import dev.steward.ui.dialog.FileRequest;
import java.io.File;
import java.nio.file.Path;
import java.util.Optional;
import javafx.stage.DirectoryChooser;
import javafx.stage.FileChooser;
import javafx.stage.Window;

/** The desktop's own choosers, which a test cannot click. */
public interface FileChoosers {
    Optional<Path> choose(FileRequest request);

    static FileChoosers of(Window owner) {
        var folders = new DirectoryChooser();
        var files = new FileChooser();
        return request -> {
            folders.setTitle(request.title());
            files.setTitle(request.title());
            files.setInitialFileName(request.name());
            File chosen = switch (request.kind()) {
                case FOLDER -> folders.showDialog(owner);
                case OPEN -> files.showOpenDialog(owner);
                case SAVE -> files.showSaveDialog(owner);
            };
            return Optional.ofNullable(chosen).map(File::toPath);
        };
    }
}
