export interface AppArgs {
  name: string;
  region: string;
}
export declare function createApp(args: AppArgs): Promise<string>;
