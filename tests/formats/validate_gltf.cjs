// Prints the Khronos validator's errors for each glTF file named after the folder of the npm tools, as JSON.
const fs = require("node:fs");
const [tools, ...files] = process.argv.slice(2);
const validator = require(require.resolve("gltf-validator", { paths: [tools] }));

(async () => {
  const errors = {};
  for (const file of files) {
    const report = await validator.validateBytes(new Uint8Array(fs.readFileSync(file)));
    const found = report.issues.messages.filter((message) => message.severity === 0);
    if (found.length) errors[file] = found;
  }
  console.log(JSON.stringify(errors));
})();
