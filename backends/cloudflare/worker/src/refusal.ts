/** An error, with a code for the provider and a text for its user. */
export function refusal(status: number, code: string, error: string): Response {
  return Response.json({ error, code }, { status });
}
