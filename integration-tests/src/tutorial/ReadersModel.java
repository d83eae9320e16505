import dev.rivumi.testkit.model.Reply;
import dev.rivumi.testkit.model.ScriptedModel;
import java.util.Map;

/** Stands in for the reader's own model in the tutorial. Prints its base URL, and serves until its input ends. */
class ReadersModel {
    public static void main(String[] args) throws Exception {
        String fixed = "def total(items):\n    return sum(quantity * price for price, quantity in items)\n";
        Reply edit = Reply.toolCall("write_file", Map.of("path", "src/cart.py", "content", fixed));
        try (ScriptedModel model = ScriptedModel.start(edit, Reply.text("Done.")).requireKey("your-key")) {
            System.out.println(model.baseUrl());
            System.in.readAllBytes();
        }
    }
}
