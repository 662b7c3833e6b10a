// Linear or patchy atelectasis
// definition: Less than a segment of lung is underinflated, in a line, a band or a patch; volume loss in a lobe counts.
MATCH (f:Finding)-[:INSTANCE_OF]->(:Disorder)-[:IS_A*0..]->(:Disorder {id: 'atelectasis'})
WHERE NOT EXISTS {
  MATCH (f)-[:INSTANCE_OF]->(:Disorder)-[:IS_A*0..]->(other:Disorder)
  WHERE other.id = 'lobar_collapse'
}
RETURN f.id AS finding
