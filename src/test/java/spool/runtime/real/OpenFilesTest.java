package spool.runtime.real;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.condition.OS.LINUX;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.io.TempDir;

class OpenFilesTest {
    private static final int CAP = 300;

    @Test
    @EnabledOnOs(LINUX)
    void filesPastTheCapGiveUpTheirDescriptorsAndStillWork(@TempDir Path directory) throws IOException {
        var openFiles = new OpenFiles(() -> CAP);
        var files = new ArrayList<RealFile>();
        for (int i = 0; i < 2 * CAP; i++) {
            var file = new RealFile(directory.resolve("file-" + i), openFiles);
            file.createEmpty();
            file.write(0, ByteBuffer.allocate(4).putInt(0, i));
            files.add(file);
        }
        for (int i = 0; i < files.size(); i++) {
            files.get(i).write(4, ByteBuffer.allocate(4).putInt(0, -i));
            var both = ByteBuffer.allocate(8);
            files.get(i).read(both, 0);
            assertThat(List.of(both.getInt(0), both.getInt(4))).containsExactly(i, -i);
        }
        assertThat(descriptorsIn(directory)).isEqualTo(CAP);
        openFiles.closeAll();
        assertThat(descriptorsIn(directory)).isZero();
    }

    private static int descriptorsIn(Path directory) throws IOException {
        int count = 0;
        try (var descriptors = Files.newDirectoryStream(Path.of("/proc/self/fd"))) {
            for (Path descriptor : descriptors) {
                try {
                    if (Files.readSymbolicLink(descriptor).startsWith(directory.toRealPath())) count++;
                } catch (NoSuchFileException e) {
                    // Another thread has just closed it, so it was none of ours.
                }
            }
        }
        return count;
    }
}
