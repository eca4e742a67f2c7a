export default { title: "Kiln" };
