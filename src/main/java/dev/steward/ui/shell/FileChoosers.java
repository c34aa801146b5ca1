package dev.steward.ui.shell;

import java.io.File;
import java.nio.file.Path;
import java.util.Optional;
import javafx.stage.DirectoryChooser;
import javafx.stage.Window;

/** The desktop's own choosers, which a test cannot click. */
public interface FileChoosers {
    Optional<Path> folder(String title);

    static FileChoosers of(Window owner) {
        return title -> {
            var chooser = new DirectoryChooser();
            chooser.setTitle(title);
            return Optional.ofNullable(chooser.showDialog(owner)).map(File::toPath);
        };
    }
}
