export interface AppArgs {
  name: string;
}
export declare function createApp(args: AppArgs): Promise<string>;
