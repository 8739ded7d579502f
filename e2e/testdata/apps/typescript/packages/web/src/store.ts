import create from "zustand";
import { createStore } from "zustand/vanilla";
import { persist } from "zustand/middleware";

interface Preferences {
  theme: "light" | "dark";
  toggle(): void;
}

export const usePreferences = create<Preferences>((set) => ({
  theme: "light",
  toggle: () => set((state) => ({ theme: state.theme === "light" ? "dark" : "light" })),
}));

export const credentials = createStore<{ token: string }>()(
  persist(() => ({ token: "" }), {
    name: "credentials",
    getStorage: () => sessionStorage,
  }),
);

export function signOut(): void {
  credentials.setState({ token: "" });
  credentials.destroy();
}
