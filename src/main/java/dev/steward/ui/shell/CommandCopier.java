package dev.steward.ui.shell;

import dev.steward.failure.Failure;
import dev.steward.job.Work;
import dev.steward.storage.Content;
import dev.steward.storage.LocalFiles;
import dev.steward.ui.command.Command;
import dev.steward.ui.command.CommandWriter;
import dev.steward.ui.control.Controls;
import dev.steward.ui.control.Icon;
import dev.steward.ui.dialog.DialogModel;
import dev.steward.ui.dialog.Dialogs;
import dev.steward.ui.jobs.JobRunner;
import dev.steward.ui.model.Messages;
import java.util.function.Supplier;
import javafx.scene.control.Button;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Pane;
import javafx.scene.layout.Priority;
import javafx.scene.layout.Region;
import org.kordamp.ikonli.feather.Feather;

/** Gives each dialog that runs something the button "Copy as command", beside its title. */
record CommandCopier(JobRunner jobs, CommandWriter writer) {

    void addTo(Pane sheet, DialogModel dialog, Dialogs dialogs) {
        dialog.command().ifPresent(command -> {
            Button button = Controls.styled(
                    Controls.button(Messages.of("command.copy"), () -> copy(command, dialogs)), "small", "quiet");
            button.setId("copyCommand");
            button.setGraphic(new Icon(Feather.TERMINAL));
            button.setMinWidth(Region.USE_PREF_SIZE);
            button.disableProperty().bind(dialog.commandReady().map(ready -> !ready));
            var title = (Region) sheet.getChildren().remove(0);
            title.setMaxWidth(Double.MAX_VALUE);
            HBox.setHgrow(title, Priority.ALWAYS);
            var heading = new HBox(12, title, button);
            heading.setMinHeight(Region.USE_PREF_SIZE);
            sheet.getChildren().add(0, heading);
        });
    }

    private void copy(Supplier<Command> source, Dialogs dialogs) {
        Command command;
        try {
            command = source.get();
        } catch (Failure none) {
            dialogs.showFailure(Messages.of("menus.nothingWasCopied"), none);
            return;
        }
        command.attachment()
                .ifPresentOrElse(
                        text -> dialogs.chooseFileToSave(Messages.of("command.saveText"), text.fileName())
                                .ifPresent(file -> start(dialogs, job -> {
                                    LocalFiles.write(file, Content.of(text.text()));
                                    return writer.write(command.option(text.option(), file.toAbsolutePath()), job);
                                })),
                        () -> start(dialogs, job -> writer.write(command, job)));
    }

    private void start(Dialogs dialogs, Work<CommandWriter.Line> writing) {
        jobs.start(
                Messages.of("command.copy"),
                writing,
                line -> line.variables().isEmpty()
                        ? Messages.of("command.copied")
                        : Messages.of("command.copiedNeeds", String.join(", ", line.variables())),
                line -> dialogs.copy(line.text()),
                dialogs.showing(Messages.of("menus.nothingWasCopied")));
    }
}
