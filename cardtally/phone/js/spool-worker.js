// Writes the bytes that spool.js sends to the file that it is named after. It answers each message,
// with the cause if it has failed.

/** @type {FileSystemSyncAccessHandle | undefined} */
let file;

async function open() {
  const folder = await navigator.storage.getDirectory();
  const handle = await folder.getFileHandle(self.name, { create: true });
  const opened = await handle.createSyncAccessHandle();
  opened.truncate(0);
  return opened;
}

self.onmessage = async ({ data: bytes }) => {
  try {
    file ??= await open();
    if (!bytes) file.close();
    else if (file.write(bytes) !== bytes.length) throw new Error("the storage is full");
    postMessage(undefined);
  } catch (error) {
    file?.close();
    postMessage(String(error));
  }
};

export {};
