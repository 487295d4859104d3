// Follows Airflow's theme when framed by it, and the system's otherwise.
// Not a module, so that it runs before the first paint.
{
  const airflow = window.frameElement?.ownerDocument.documentElement;
  if (airflow) {
    const follow = () => {
      const isDark = airflow.classList.contains("dark");
      document.documentElement.style.colorScheme = isDark ? "dark" : "light";
    };
    const observer = new MutationObserver(follow);
    observer.observe(airflow, { attributeFilter: ["class"] });
    addEventListener("pagehide", () => observer.disconnect());
    follow();
  }
}
